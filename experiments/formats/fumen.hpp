// Fumen, the text in which players share boards: a list of pages, each a field and perhaps a piece.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/board.hpp"

namespace minolab {

class FumenField {
public:
    static constexpr int kWidth = 10;
    static constexpr int kHeight = 23;
    /// With the row at y = -1, which waits under the floor.
    static constexpr int kCells = kWidth * (kHeight + 1);
    static constexpr std::uint8_t kGrey = 8;

    FumenField() = default;
    /// All in grey. Nothing if it does not fit.
    static std::optional<FumenField> of(const Board& board, int width);

    /// Cells are numbered from the top left.
    static constexpr int index_of(Cell cell) { return (kHeight - 1 - cell.y) * kWidth + cell.x; }
    std::uint8_t& operator[](Cell cell) { return colours[index_of(cell)]; }
    std::uint8_t operator[](Cell cell) const { return colours[index_of(cell)]; }

    Board board() const;
    /// Paints the piece, which must be inside, and clears the full rows.
    void lock(Move move);
    /// The waiting row enters from below, and the top row is lost.
    void rise();
    void mirror();

    bool operator==(const FumenField&) const = default;

    std::array<std::uint8_t, kCells> colours{};  ///< 0 is empty, and 1 to 7 are I L O Z T J S.
};

struct FumenPage {
    FumenField field;  ///< Without the page's piece.
    Move move{};
    bool locks = true;
    bool rises = false;
    bool mirrors = false;
    /// As fumen holds it: in the form of JavaScript's `escape`, such as Hi%20T. With none, the last one stays.
    std::optional<std::string> comment{};

    /// What the next page starts from.
    FumenField field_after() const;
    bool operator==(const FumenPage&) const = default;
};

/// The pieces that a comment such as #Q=[T](I)OS deals: T is held, and the queue is IOS.
struct Quiz {
    std::string held;
    std::string queue;  ///< Empty if there is no quiz.

    /// What is left of it after the pieces of the pages before.
    static Quiz on_last_of(std::span<const FumenPage> pages);
};

/// The different codes in a text, bare or in links.
std::size_t count_fumens(std::string_view text);

/// The first code in the text, of version 115 or 110. Errors name the page and the digit. A piece that does not lock
/// may stand outside the field; it is then left out.
std::vector<FumenPage> read_fumen(std::string_view text);

inline constexpr std::size_t kMostFumenPages = 50'000;

class FumenWriter {
public:
    /// The page's piece must be inside the field.
    void add(const FumenPage& page);
    std::string text() const;
    std::size_t digits() const { return digits_.size(); }

private:
    void put(int number, int digits);
    void put_field(const FumenField& field);

    std::string digits_;
    FumenField field_;
    std::string comment_;
    /// The place of the digit that counts the unchanged pages, while they go on.
    std::optional<std::size_t> repeats_at_;
};

}  // namespace minolab
