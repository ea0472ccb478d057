// The drops on packed boards. A lane holds a whole board, so one shape lands in all its columns at once.
#include "kernels/packed.hpp"

#include <cstring>

#include "kernels/simd/intrinsics.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

using Words = Vector<std::uint64_t>;
constexpr std::size_t kWords = kLanes<Words>;

/// A shape whose corner, the bottom left of its picture, is at bit 0.
struct PackedShape {
    std::uint64_t drop;       ///< Its cells and its piece, as in a PackedDrop.
    PackedBoard corners;      ///< Where its corner may be.
    std::array<int, 4> bits;  ///< Its cells.
};

PackedShape packed_shape(const PackedField& field, int index) {
    const Shape& shape = kShapes[index];
    PackedShape packed{PackedDrop::of(shape.piece, 0, 0).bits, 0, {}};
    for (int x = 0, cell = 0; x < shape.width; ++x) {
        for (int y = shape.bottom(x); y < shape.top(x); ++y) {
            packed.bits[cell] = y * field.width + x;
            packed.drop |= PackedBoard{1} << packed.bits[cell++];
        }
    }
    // Wholly above the field, only a flat I can fill a row.
    const int rows = field.overflow == Overflow::Before ? field.height - shape.height() + 1
                                                        : field.height + (shape.height() == 1 ? 1 : 0);
    const PackedBoard in_a_row = (PackedBoard{2} << (field.width - shape.width)) - 1;
    packed.corners = field.left_column() * in_a_row & ((PackedBoard{1} << rows * field.width) - 1);
    return packed;
}

MINOLAB_INLINE Words load_words(const void* from, std::size_t count) {
    Spilled<Words> words{};
    count == kWords ? std::memcpy(&words, from, sizeof words) : std::memcpy(&words, from, count * sizeof words[0]);
    return words.load();
}

/// The corners at which the shape comes to rest. `shadow` is every cell at or below the top of its column.
MINOLAB_INLINE Words resting_corners(const PackedShape& shape, Words shadow, int width) {
    const Words blocked =
        shadow >> shape.bits[0] | shadow >> shape.bits[1] | shadow >> shape.bits[2] | shadow >> shape.bits[3];
    return (blocked << width | Words((PackedBoard{1} << width) - 1)) & ~blocked & Words(shape.corners);
}

/// Clears the full rows of drops that have only been locked, and mirrors them.
MINOLAB_INLINE Words finished(const PackedField& field, bool mirrors, Words drops) {
    const Words none(std::uint64_t{0});
    const Words one(std::uint64_t{1});
    Words boards = drops & Words(PackedDrop::kMirrored - 1);
    Words tags = drops ^ boards;
    Words full = boards & Words(field.left_column());  // the leftmost cell of each full row
    for (int x = 1; x < field.width; ++x) full = full & boards >> x;
    while (any_bit(full)) {
        const Words below = (full - one) & ~full;
        boards = (boards & below) | (boards >> field.width & ~below);
        tags = tags + select(full == none, none, one << PackedDrop::kLinesShift);
        full = (full & (full - one)) >> field.width;
    }
    if (!mirrors) return boards | tags;
    const Words image = field.mirrored(boards);
    return select(boards < image, image | Words(PackedDrop::kMirrored), boards) | tags;
}

std::size_t without_losses(int cells, std::size_t boards, PackedDrop* drops, std::uint8_t* counts) {
    const PackedDrop* next = drops;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < boards; ++i) {
        const std::size_t before = kept;
        for (const PackedDrop* end = next + counts[i]; next != end; ++next) {
            drops[kept] = *next;
            kept += next->board() >> cells == 0 ? 1 : 0;
        }
        counts[i] = static_cast<std::uint8_t>(kept - before);
    }
    return kept;
}

}  // namespace

PackedDropKernel packed_drops;

[[gnu::flatten]] std::size_t packed_drops(const PackedField& field, PieceSet pieces, bool mirrors,
                                          std::span<const PackedBoard> boards, PackedDrop* drops,
                                          std::uint8_t* counts) {
    std::array<PackedShape, kShapeCount> shapes;
    int shape_count = 0;
    for (int shape = 0; shape < kShapeCount; ++shape) {
        if (pieces.contains(kShapes[shape].piece)) shapes[shape_count++] = packed_shape(field, shape);
    }

    std::size_t size = 0;
    for (std::size_t first = 0; first < boards.size(); first += kWords) {
        const std::size_t lanes = boards.size() - first < kWords ? boards.size() - first : kWords;
        Words shadow = load_words(&boards[first], lanes);
        for (int rows = 1; rows < field.height; rows *= 2) shadow = shadow | shadow >> rows * field.width;

        std::array<Spilled<Words>, kShapeCount> corners;
        const Words none(std::uint64_t{0});
        Words fitting = none;  // a bit for each shape that has a drop: on most boards, few do
        for (int i = 0; i < shape_count; ++i) {
            const Words resting = resting_corners(shapes[i], shadow, field.width);
            corners[i].store(resting);
            fitting = fitting | select(resting == none, none, Words(std::uint64_t{1} << i));
        }
        Spilled<Words> fits;
        fits.store(fitting);

        for (int lane = 0; lane < static_cast<int>(lanes); ++lane) {
            const std::size_t before = size;
            const PackedBoard board = boards[first + lane];
            for (std::uint64_t left = fits[lane]; left != 0; left &= left - 1) {
                const int i = std::countr_zero(left);
                const PackedBoard cells = PackedDrop{shapes[i].drop}.board();
                const std::uint64_t tagged = board | (shapes[i].drop ^ cells);
                for (PackedBoard at = corners[i][lane]; at != 0; at &= at - 1)
                    drops[size++] = {tagged | cells << std::countr_zero(at)};
            }
            counts[first + lane] = static_cast<std::uint8_t>(size - before);
        }
    }

    for (std::size_t first = 0; first < size; first += kWords) {
        Spilled<Words> words;
        const std::size_t lanes = size - first < kWords ? size - first : kWords;
        words.store(finished(field, mirrors, load_words(drops + first, lanes)));
        lanes == kWords ? std::memcpy(drops + first, &words, sizeof words)
                        : std::memcpy(drops + first, &words, lanes * sizeof *drops);
    }
    return field.overflow == Overflow::Before ? size : without_losses(field.cells(), boards.size(), drops, counts);
}

}  // namespace minolab::MINOLAB_ISA
