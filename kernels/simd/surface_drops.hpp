// The surface terms of drops, from the columns that each touches. Over the piece the surface becomes its top, so only
// the steps at its two edges differ from lane to lane:
//
//        T
//     # TTT      steps   -2    2     1  -1    -2     0
//     # ###           parent  edge   shape   edge  parent
#pragma once

#include <utility>
#include "kernels/simd/curves.hpp"
#include "kernels/simd/parents.hpp"

namespace minolab::MINOLAB_ISA {

template <class V>
class SurfaceDrops {
public:
    SurfaceDrops(std::span<const Term> terms, const Parents<V>& parents)
        : terms_(terms),
          parents_(parents),
          width_(parents.boards.width),
          steps_(steps_of(parents.boards.known_heights(), width_)) {
        rises_[-1] = splat<V>(0);  // so that the wall is seen to rise from column 0
        for (int x = 0; x + 1 < width_; ++x) rises_[x] = rise_of(parents.height(x + 1) - parents.height(x));
        rises_[width_ - 1] = splat<V>(kWallRise);
    }

    /// Adds to the scores of a shape's drop in each column, whose Move::code is given. It keeps no drop illegal.
    [[gnu::noinline]] void add(const Shape& shape, const Spilled<V>* codes, SpilledScores<V>* scores) {
        const int places = width_ - shape.width + 1;
        const auto add_each = [&](auto plus_drop) {
            for (int x = 0; x < places; ++x) {
                const V base = codes[x].load() & splat<V>(Move::kYMask);
                const Edges edges{x, x + shape.width, base + splat<V>(shape.top(0)),
                                  base + splat<V>(shape.top(shape.width - 1))};
                scores[x].store(plus_drop(scores[x].load(), edges));
            }
        };
        std::array<int, 5> own_steps{};
        for (int i = 0; i + 1 < shape.width; ++i) own_steps[shape.top(i + 1) - shape.top(i) + 2] |= 1 << i;

        for (const Term& term : terms_) {
            const WeightPair weight = WeightPair::of(term.weight, 0);
            if (term.probe.feature == Feature::EdgeHeights) {
                add_each([&](Scores<V> sum, const Edges& edges) {
                    const V heights = (edges.first == 0 ? edges.left : parents_.height(0)) +
                                      (edges.end == width_ ? edges.right : parents_.height(width_ - 1));
                    return sum.plus_weighted(heights, heights, weight);
                });
            } else if (term.probe.feature == Feature::SkewMisfits) {
                add_each([&](Scores<V> sum, const Edges& edges) {
                    const V misfits = skew_misfits(steps_after(edges, own_steps));
                    return sum.plus_weighted(misfits, misfits, weight);
                });
            } else if (term.probe.feature == Feature::FlushDrops) {
                with_curve<V>(term, [&](const auto& curve) {
                    add_each([&](Scores<V> sum, const Edges& edges) {
                        const auto drops = flush_drops(steps_after(edges, own_steps), width_);
                        unrolled<kPieceCount>([&](auto piece) { sum = curve.add_to(sum, drops[piece]); });
                        return sum;
                    });
                });
            } else {
                with_curve<V>(term, [&](const auto& curve) {
                    if (std::exchange(priced_, &term) != &term) price_columns(curve);
                    const Scores<V> inner = inner_shapes(shape, curve);
                    add_each([&](Scores<V> sum, const Edges& edges) {
                        return plus_shapes(sum + inner, shape, edges, curve);
                    });
                });
            }
        }
    }

private:
    struct Edges {
        int first;  ///< The piece's columns are those from this up to, and without, `end`.
        int end;
        V left;  ///< The new heights of the two outer ones.
        V right;
    };

    MINOLAB_INLINE Steps<V> steps_after(const Edges& edges, const std::array<int, 5>& own) const {
        const V untouched = splat<V>(~(((2 << edges.end) - (1 << edges.first)) >> 1));
        Steps<V> steps;
        unrolled<5>([&](auto i) { steps[i] = (steps_[i] & untouched) | splat<V>(own[i] << edges.first); });
        if (edges.first > 0) mark_step(steps, edges.first - 1, edges.left - parents_.height(edges.first - 1));
        if (edges.end < width_) mark_step(steps, edges.end - 1, parents_.height(edges.end) - edges.right);
        return steps;
    }

    /// The index of a column, from the rises towards it and away from it.
    MINOLAB_INLINE static V shape_between(V before, V after) {
        return column_shape(splat<V>(kWallRise) - before, after);
    }
    MINOLAB_INLINE static V own_rise(const Shape& shape, int i) {
        return splat<V>(shape.top(i + 1) - shape.top(i) + 3);
    }

    template <class Curve>
    MINOLAB_INLINE void price_columns(const Curve& curve) {
        to_left_[0] = to_right_[width_ - 1] = Scores<V>::all(0);
        const auto plus_column = [&](const Scores<V>& sum, int x) {
            return curve.add_to(sum, shape_between(rises_[x - 1], rises_[x]));
        };
        for (int x = 1; x < width_; ++x) to_left_[x] = plus_column(to_left_[x - 1], x - 1);
        for (int x = width_ - 2; x >= 0; --x) to_right_[x] = plus_column(to_right_[x + 1], x + 1);
    }

    template <class Curve>
    MINOLAB_INLINE static Scores<V> inner_shapes(const Shape& shape, const Curve& curve) {
        Scores<V> sum = Scores<V>::all(0);
        for (int i = 1; i + 1 < shape.width; ++i)
            sum = curve.add_to(sum, shape_between(own_rise(shape, i - 1), own_rise(shape, i)));
        return sum;
    }

    template <class Curve>
    MINOLAB_INLINE Scores<V> plus_shapes(Scores<V> sum, const Shape& shape, const Edges& edges,
                                         const Curve& curve) const {
        V into = rises_[-1];
        V out_of = rises_[width_ - 1];
        if (const int x = edges.first - 1; x >= 0) {
            into = rise_of(edges.left - parents_.height(x));
            sum = curve.add_to(sum + to_left_[x], shape_between(rises_[x - 1], into));
        }
        if (const int x = edges.end; x < width_) {
            out_of = rise_of(parents_.height(x) - edges.right);
            sum = curve.add_to(sum + to_right_[x], shape_between(out_of, rises_[x]));
        }
        if (shape.width == 1) return curve.add_to(sum, shape_between(into, out_of));
        sum = curve.add_to(sum, shape_between(into, own_rise(shape, 0)));
        return curve.add_to(sum, shape_between(own_rise(shape, shape.width - 2), out_of));
    }

    std::span<const Term> terms_;
    const Parents<V>& parents_;
    int width_;
    Steps<V> steps_;
    PerColumn<V> rises_;  ///< From column x to the next.
    /// By one term's curve, the shapes of the parents' columns on either side of column x.
    const Term* priced_ = nullptr;
    PerColumn<Scores<V>> to_left_;
    PerColumn<Scores<V>> to_right_;
};

}  // namespace minolab::MINOLAB_ISA
