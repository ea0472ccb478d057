#include "experiments/formats/fumen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/io/text.hpp"
#include "search/game/rotation.hpp"

namespace minolab {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr int kBase = 64;
constexpr std::string_view kColourLetters = " ILOZTJS";
constexpr int kWidth = FumenField::kWidth;
constexpr int kHeight = FumenField::kHeight;
constexpr int kCells = FumenField::kCells;

/// A change of field is runs of cells, each (new - old + 8) * 240 + (length - 1).
constexpr int kNoChange = 8;
constexpr int kWhollyUnchanged = kNoChange * kCells + kCells - 1;

/// An action is colour + 8 * facing + 32 * cell + 7680 * flags.
constexpr int kFlagUnit = 32 * kCells;
enum Flags { kRises = 1, kMirrors = 2, kGuidelineColours = 4, kHasComment = 8, kDoesNotLock = 16 };

/// Comments go four characters to five digits.
constexpr int kCommentBase = 96;

std::uint8_t colour_of(Piece piece) { return kColourLetters.find(letter_of(piece)); }

/// The piece's cells from the cell that fumen stores. Facings are south, east, north and west.
State state_of(Piece piece, int facing) {
    std::array<Cell, 4> cells = cells_of(rotation_system(RotationName::NoKicks)[index_of(piece)][0]);
    for (int turns = (6 - facing) % kStateCount; turns > 0; --turns) cells = turned(cells);
    // The stored cell is the centre of the turn, but for these.
    std::array<Cell, kStateCount> stored{};
    if (piece == Piece::I) stored = {{{-1, 0}, {0, 0}, {0, 0}, {0, 1}}};
    if (piece == Piece::O) stored = {{{-1, 0}, {0, 0}, {0, 1}, {-1, 1}}};
    if (piece == Piece::S) stored = {{{0, 0}, {1, 0}, {0, 1}, {0, 0}}};
    if (piece == Piece::Z) stored = {{{0, 0}, {0, 0}, {0, 1}, {-1, 0}}};
    for (Cell& cell : cells) cell = {cell.x - stored[facing].x, cell.y - stored[facing].y};
    return state_with_cells(piece, cells).value();
}

int action_of(Move move) {
    if (!move.exists()) return 0;
    int facing = 2;
    while (state_of(move.piece(), facing).shape != move.shape_index()) facing = (facing + 3) % kStateCount;
    const Cell corner = state_of(move.piece(), facing).corner;
    return colour_of(move.piece()) + 8 * facing + 32 * FumenField::index_of({move.x() - corner.x, move.y() - corner.y});
}

/// A link may have its punctuation escaped.
std::string unescaped(std::string_view link) {
    std::string text;
    for (std::size_t i = 0; i < link.size(); ++i) {
        constexpr std::array<std::string_view, 4> kEscapes = {"%40", "%2b", "%2f", "%3f"};
        const auto escape =
            link[i] == '%' ? std::ranges::find(kEscapes, lower_case(link.substr(i, 3))) : kEscapes.end();
        text += escape == kEscapes.end() ? link[i] : "@+/?"[escape - kEscapes.begin()];
        i += escape == kEscapes.end() ? 0 : 2;
    }
    return text;
}

std::string digits_in(std::string_view given) {
    const std::string text = unescaped(given);
    const std::size_t mark = text.find("115@");
    if (mark == std::string::npos || mark == 0 ||
        std::string_view("vmdVMD").find(text[mark - 1]) == std::string_view::npos) {
        throw InputError(text.find("110@") != std::string::npos
                             ? "this is a fumen of version 110; open it in a fumen editor and export it as v115"
                             : "a fumen, or a link to one, must have v115@ and then its digits");
    }
    std::string digits;
    for (std::size_t i = mark + 4; i < text.size() && text[i] != '&' && text[i] != '#'; ++i) {
        if (text[i] == '?' || trim(text.substr(i, 1)).empty()) continue;
        if (kDigits.find(text[i]) == std::string_view::npos) {
            throw InputError(fmt::format("digit {} of the fumen is {}; its digits are A-Z, a-z, 0-9, + and /",
                                         digits.size() + 1,
                                         (text[i] & 0x80) != 0 ? "not ASCII" : in_quotes(text.substr(i, 1))));
        }
        digits += text[i];
    }
    return digits;
}

constexpr std::size_t kMostPages = 50'000;

class Reader {
public:
    explicit Reader(std::string digits) : digits_(std::move(digits)) {}

    std::vector<FumenPage> read() {
        do {
            if (pages_.size() == kMostPages)
                throw InputError(fmt::format("the fumen is over the limit of {} pages", kMostPages));
            FumenPage page = pages_.empty()
                                 ? FumenPage{}
                                 : FumenPage{.field = pages_.back().field_after(), .comment = pages_.back().comment};
            read_field(page.field);
            read_action(page);
            pages_.push_back(std::move(page));
        } while (at_ < digits_.size() || repeats_ > 0);
        return std::move(pages_);
    }

private:
    [[noreturn]] void fail(std::string_view why) const {
        throw InputError(fmt::format("page {} of the fumen, after digit {}: {}; copy the whole code again",
                                     pages_.size() + 1, at_, why));
    }

    /// The lowest digit comes first.
    int take(int digits, std::string_view part) {
        if (at_ + digits > digits_.size()) {
            at_ = digits_.size();
            fail(fmt::format("it is cut off in the {}", part));
        }
        int number = 0;
        for (int i = digits - 1; i >= 0; --i)
            number = number * kBase + static_cast<int>(kDigits.find(digits_[at_ + i]));
        at_ += digits;
        return number;
    }

    void read_field(FumenField& field) {
        if (repeats_ > 0) {
            --repeats_;
            return;
        }
        for (int cell = 0; cell < kCells;) {
            const int run = take(2, "field");
            const int end = cell + run % kCells + 1;
            if (end > kCells) fail("a run of cells goes past the end of the field");
            for (; cell < end; ++cell) {
                const int colour = field.colours[cell] + run / kCells - kNoChange;
                if (colour < 0 || colour > FumenField::kGrey) fail("a cell gets a colour that does not exist");
                field.colours[cell] = colour;
            }
            if (run == kWhollyUnchanged) repeats_ = take(1, "field");
        }
    }

    void read_action(FumenPage& page) {
        const int action = take(3, "piece");
        const int flags = action / kFlagUnit;
        page.rises = (flags & kRises) != 0;
        page.mirrors = (flags & kMirrors) != 0;
        page.locks = (flags & kDoesNotLock) == 0;
        if (action % 8 != 0) {
            const auto piece = static_cast<Piece>(kPieceLetters.find(kColourLetters[action % 8]));
            const State state = state_of(piece, action / 8 % kStateCount);
            const int cell = action / 32 % kCells;
            const int x = cell % kWidth + state.corner.x;
            const int y = kHeight - 1 - cell / kWidth + state.corner.y;
            const Shape& shape = kShapes[state.shape];
            const bool is_inside = x >= 0 && y >= 0 && x + shape.width <= kWidth && y + shape.height() <= kHeight;
            if (is_inside) page.move = Move::at(state.shape, x, y);
            if (!is_inside && page.locks) fail("a piece locks outside the field");
        }
        if ((flags & kHasComment) == 0) return;
        page.comment.assign(take(2, "comment"), ' ');
        int group = 0;
        for (std::size_t i = 0; i < page.comment.size(); ++i, group /= kCommentBase) {
            if (i % 4 == 0) group = take(5, "comment");
            page.comment[i] = static_cast<char>(' ' + group % kCommentBase);
        }
    }

    std::string digits_;
    std::size_t at_ = 0;
    int repeats_ = 0;  ///< Pages still to come that leave out their field.
    std::vector<FumenPage> pages_;
};

}  // namespace

std::optional<FumenField> FumenField::of(const Board& board, int width) {
    if (width != kWidth || board.height() > kHeight) return std::nullopt;
    FumenField field;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) field[{x, y}] = board.filled(x, y) ? kGrey : 0;
    }
    return field;
}

Board FumenField::board() const {
    Board board;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) board.columns[x] |= Column{(*this)[{x, y}] != 0} << y;
    }
    return board;
}

void FumenField::lock(Move move) {
    if (move.exists()) {
        for (const Cell cell : move.cells()) (*this)[cell] = colour_of(move.piece());
    }
    for (auto* row = colours.begin(); row != colours.end() - kWidth; row += kWidth) {
        if (std::count(row, row + kWidth, 0) > 0) continue;
        std::copy_backward(colours.begin(), row, row + kWidth);
        std::fill_n(colours.begin(), kWidth, 0);
    }
}

void FumenField::rise() {
    std::fill(std::copy(colours.begin() + kWidth, colours.end(), colours.begin()), colours.end(), 0);
}

void FumenField::mirror() {
    for (auto* row = colours.begin(); row != colours.end() - kWidth; row += kWidth) std::reverse(row, row + kWidth);
}

FumenField FumenPage::field_after() const {
    FumenField after = field;
    if (!locks) return after;
    after.lock(move);
    if (rises) after.rise();
    if (mirrors) after.mirror();
    return after;
}

bool looks_like_fumen(std::string_view text) {
    const std::string plain = unescaped(text);
    return plain.find("115@") != std::string::npos || plain.find("110@") != std::string::npos ||
           plain.find("://") != std::string::npos || trim(plain).starts_with("v115");
}

std::vector<FumenPage> read_fumen(std::string_view text) { return Reader(digits_in(text)).read(); }

void FumenWriter::add(const FumenPage& page) {
    const bool has_comment = page.comment != comment_;
    const int flags = (digits_.empty() ? kGuidelineColours : 0) | (page.rises ? kRises : 0) |
                      (page.mirrors ? kMirrors : 0) | (has_comment ? kHasComment : 0) | (page.locks ? 0 : kDoesNotLock);
    put_field(page.field);
    put(action_of(page.move) + kFlagUnit * flags, 3);
    field_ = page.field_after();
    if (!has_comment) return;
    comment_ = page.comment;
    const int length = std::min(static_cast<int>(comment_.size()), kBase * kBase - 1);
    put(length, 2);
    for (int first = 0; first < length; first += 4) {
        int group = 0;
        for (int i = std::min(first + 4, length) - 1; i >= first; --i) group = group * kCommentBase + comment_[i] - ' ';
        put(group, 5);
    }
}

void FumenWriter::put(int number, int digits) {
    for (; digits > 0; --digits, number /= kBase) digits_ += kDigits[number % kBase];
}

void FumenWriter::put_field(const FumenField& field) {
    const bool is_unchanged = field == field_;
    if (is_unchanged && repeats_at_ && digits_[*repeats_at_] != kDigits.back()) {
        digits_[*repeats_at_] = kDigits[kDigits.find(digits_[*repeats_at_]) + 1];
        return;
    }
    const auto change = [&](int cell) { return field.colours[cell] - field_.colours[cell] + kNoChange; };
    for (int first = 0, end = 0; first < kCells; first = end) {
        while (end < kCells && change(end) == change(first)) ++end;
        put(change(first) * kCells + end - first - 1, 2);
    }
    repeats_at_ = is_unchanged ? std::optional(digits_.size()) : std::nullopt;
    if (is_unchanged) put(0, 1);
}

std::string FumenWriter::text() const {
    // A ? after every 47 characters lets old message boards break the line.
    constexpr std::size_t kLine = 47;
    const std::string plain = "v115@" + digits_;
    std::string text;
    for (std::size_t at = 0; at < plain.size(); at += kLine) text.append(at == 0 ? "" : "?").append(plain, at, kLine);
    return text;
}

}  // namespace minolab
