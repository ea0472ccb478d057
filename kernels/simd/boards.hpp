// A board in each lane: vector x holds column x of many boards.
#pragma once

#include <algorithm>

#include "kernels/kernels.hpp"
#include "kernels/simd/intrinsics.hpp"
#include "kernels/simd/transpose.hpp"

namespace minolab::MINOLAB_ISA {

/// A value for each column, and for the walls at -1 and at the field's width.
template <class T>
class PerColumn {
public:
    MINOLAB_INLINE T& operator[](int x) { return values_[x + 1]; }
    MINOLAB_INLINE const T& operator[](int x) const { return values_[x + 1]; }

private:
    std::array<T, kMaxWidth + 2> values_;
};

/// A `Width` other than 0 is the field's, known when compiling, which unrolls every loop over the columns.
template <class V, int Width = 0>
class Boards {
public:
    /// Sets up the walls. The columns between them are for the caller to fill.
    explicit Boards(const Field& field) : height(field.height) {
        if constexpr (Width == 0) width = field.width;
        columns[-1] = columns[width] = lowest_rows<V>(height);
    }

    /// Takes at most a board for each lane, and they must fit. Spare lanes repeat the last.
    [[gnu::noinline]] Boards(const Field& field, BoardList list) : Boards(field) {
        if (is_one_board(list)) {
            for (int x = 0; x < width; ++x) columns[x] = splat<V>(static_cast<std::int64_t>(list[0]->columns[x]));
            return;
        }
        std::array<const Board*, kLanes<V>> padded;
        if (list.size() < padded.size()) {
            for (std::size_t lane = 0; lane < padded.size(); ++lane)
                padded[lane] = list[std::min(lane, list.size() - 1)];
            list = padded;
        }
        for (int x = 0; x < width; x += kSquare) gather_columns(list.data(), x, &columns[x]);
        columns[width] = columns[-1];
    }

    /// Writes the first `count` lanes to board_at(lane), whose columns beyond the field must be empty.
    template <class BoardAt>
    MINOLAB_INLINE void copy_to(int count, BoardAt board_at) const {
        Board spare;
        std::array<Board*, kLanes<V>> boards;
        boards.fill(&spare);
        for (int lane = 0; lane < count; ++lane) boards[lane] = board_at(lane);
        for (int x = 0; x < width; x += kSquare) scatter_columns(&columns[x], x, width, boards.data());
    }

    /// For each column, every cell at or below its highest filled one.
    MINOLAB_INLINE const PerColumn<V>& stacks() {
        if (!has_stacks_) {
            for (int x = 0; x < width; ++x) stacks_[x] = smear_down(columns[x]);
            has_stacks_ = true;
        }
        return stacks_;
    }

    MINOLAB_INLINE const PerColumn<V>& heights() {
        if (!has_heights_) {
            const PerColumn<V>& stack = stacks();
            for (int x = 0; x < width; ++x) heights_[x] = count(stack[x]);
            has_heights_ = true;
        }
        return heights_;
    }

    /// Both as the last call of `heights` left them.
    MINOLAB_INLINE const PerColumn<V>& known_stacks() const { return stacks_; }
    MINOLAB_INLINE const PerColumn<V>& known_heights() const { return heights_; }

    MINOLAB_INLINE V used_rows() const {
        V rows = columns[0];
        for (int x = 1; x < width; ++x) rows = rows | columns[x];
        return rows;
    }

    /// Removes each lane's rows in `full`, lowest first.
    MINOLAB_INLINE void clear_rows(V full) {
        const V one = splat<V>(1);
        for (; any_bit(full); full = (full & (full - one)) >> 1) {
            const V below = (full - one) & ~full;  // everything, in a lane with nothing left to clear
            for (int x = 0; x < width; ++x) columns[x] = (columns[x] & below) | (columns[x] >> 1 & ~below);
            has_stacks_ = has_heights_ = false;
        }
    }

    std::conditional_t<Width == 0, int, std::integral_constant<int, Width>> width;
    int height;
    PerColumn<V> columns;

private:
    bool has_stacks_ = false;
    bool has_heights_ = false;
    PerColumn<V> stacks_;
    PerColumn<V> heights_;
};

/// Calls work(V{}, first, count) on consecutive runs of the boards, each run at most one vector V of the narrowest
/// lanes that hold it.
template <class Word = NarrowestWord, class Work>
MINOLAB_INLINE void for_each_vector(BoardList boards, Work work, int offset = 0) {
    using V = Vector<Word>;
    const int size = static_cast<int>(boards.size());
    for (int first = 0; first < size; first += kLanes<V>) {
        const BoardList run = boards.subspan(first, std::min(kLanes<V>, size - first));
        if constexpr (sizeof(Word) < sizeof(Column)) {
            if (used_rows(run) >> (sizeof(Word) == 2 ? kTallest16 : kTallest32) != 0) {
                using Wider = std::conditional_t<sizeof(Word) == 2, std::int32_t, std::int64_t>;
                for_each_vector<Wider>(run, work, offset + first);
                continue;
            }
        }
        work(V{}, offset + first, static_cast<int>(run.size()));
    }
}

}  // namespace minolab::MINOLAB_ISA
