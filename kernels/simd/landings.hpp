// From a flood fill to placements: which resting places are legal, and with which spins.
#pragma once

#include "kernels/simd/flood.hpp"

namespace minolab::MINOLAB_ISA {

/// The placements of one shape in one column, a word for each Spin.
template <class V>
using Labelled = std::array<V, kSpins.size()>;

template <class V>
class Landings {
public:
    Landings(const ReachTable& reach_table, const Boards<V>& boards, bool from_above)
        : reach_table_(reach_table), flood_(reach_table, boards, from_above) {}

    const Flood<V>& flood() const { return flood_; }

    /// Comes first.
    void find_nooks() {
        if (reach_table_.spins == SpinRule::None) return;
        for (int state = 0; state < kStateCount; ++state) {
            for (int x = 0; x < flood_.places(state); ++x) nooks_ = nooks_ | corners(state, x).nooks;
        }
    }

    /// Tries the inputs that are cheap. Bit i of the result is set if lane i needs `finish`.
    std::uint32_t slide() {
        flood_.slide();
        return nonzero_lanes(flood_.unreached() | nooks_);
    }

    void finish() {
        has_spins_ = any_bit(nooks_);
        flood_.turn_and_slide(nooks_, has_spins_ ? &arrivals_ : nullptr);
        if (has_spins_ && reach_table_.spins == SpinRule::BlockBattle) flood_.add_failed_turns(arrivals_);
        flood_.merge_alike_states();
    }

    /// Without it, every placement has Spin::None.
    bool has_spins() const { return has_spins_; }

    /// Calls visit(state) with the first state of each shape.
    template <class Visit>
    MINOLAB_INLINE void for_each_shape(Visit visit) const {
        for (int state = 0; state < reach_table_.state_count; ++state) {
            if (reach_table_.states[state].first_alike == state) visit(state);
        }
    }

    /// Calls visit(x, placements) for each column of such a state. Placements that stick out of the field are left in
    /// only under Overflow::After, for the caller to judge.
    template <class Visit>
    MINOLAB_INLINE void for_each_column(int state, Visit visit) const {
        for_each_unlabelled(state, [&](int x, V landed) {
            const V none = Flood<V>::none();
            visit(x, has_spins_ ? label(state, x, landed) : Labelled<V>{landed, none, none});
        });
    }

    /// The same, with one word for the places whatever their spins.
    template <class Visit>
    MINOLAB_INLINE void for_each_unlabelled(int state, Visit visit) const {
        const int sticking_out = reach_table_.field.height - kShapes[reach_table_.states[state].shape].height() + 1;
        const int limit = reach_table_.field.overflow == Overflow::After ? reach_table_.roof : sticking_out;
        const V legal = ~Flood<V>::rows_from(std::min(reach_table_.lock_out_row, limit));
        for (int x = 0, places = flood_.places(state); x < places; ++x) {
            visit(x, flood_.reached(state, x) & flood_.blocked(state, x) >> 1 & legal);
        }
    }

private:
    struct Corners {
        V nooks;       ///< The resting places with the corners that a spin needs.
        V both_front;  ///< Where the corners beside the T's point are filled.
    };

    MINOLAB_INLINE Corners corners(int state, int x) const {
        // T's shapes point right, up, left and down. The first two have their centre on an edge of the picture.
        const int pointing = reach_table_.states[state].shape - first_shape(Piece::T);
        const int centre = x + (pointing == 0 ? 0 : 1);
        const bool edges_count = reach_table_.spins == SpinRule::Guideline;
        const auto side = [&](int column) {
            if (column < 0 || column >= reach_table_.field.width) return splat<V>(edges_count ? -1 : 0);
            return edges_count ? flood_.column(column) : flood_.column(column) & lowest_rows<V>(kRows<V>);
        };
        const auto lower = [&](V column) { return pointing == 1 ? column >> 1 : column; };
        const auto upper = [&](V column) { return pointing == 1 ? column << 1 : column << 2; };
        const V left = side(centre - 1);
        const V right = side(centre + 1);
        // In turn round the centre, so that the corners beside the point are [pointing] and the next.
        const std::array<V, 4> filled = {lower(right), upper(right), upper(left), lower(left)};
        V enough =
            (filled[0] & filled[1] & (filled[2] | filled[3])) | (filled[2] & filled[3] & (filled[0] | filled[1]));
        if (!edges_count) enough = enough & ~(filled[0] & filled[1] & filled[2] & filled[3]);
        return {enough & Flood<V>::resting(flood_.blocked(state, x)), filled[pointing] & filled[(pointing + 1) % 4]};
    }

    MINOLAB_INLINE Labelled<V> label(int state, int x, V landed) const {
        const Corners found = corners(state, x);
        const V early = arrivals_[0][state][x] & found.nooks & landed;
        const V late = arrivals_[1][state][x] & found.nooks & landed;
        const V front = reach_table_.spins == SpinRule::Guideline ? found.both_front : splat<V>(-1);
        return {landed & (~found.nooks | flood_.entered_straight(state, x)), early & ~front, (early & front) | late};
    }

    const ReachTable& reach_table_;
    Flood<V> flood_;
    typename Flood<V>::Arrivals arrivals_;
    V nooks_ = Flood<V>::none();  ///< Not 0 in the lanes where a T might spin.
    bool has_spins_ = false;
};

}  // namespace minolab::MINOLAB_ISA
