// Anderson's acceleration of x = g(x) (J. ACM 12, 1965). The next x mixes the last few g(x), in the proportions that
// would leave the least residual g(x) - x if g were linear. Once the best moves have stopped changing, it is.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace minolab::exact {

/// Its sums are taken in one order on any number of threads.
class Extrapolation {
public:
    static double bytes_for(double unknowns);

    /// Replaces x, given g(x) and the largest difference between them. Now and then it forgets all that it has seen.
    void step(std::span<double> x, std::span<const double> g, double residual);
    void forget() { steps_ = 0; }
    /// Whether what comes next depends on x alone.
    bool is_afresh() const { return steps_ == 0; }

private:
    static constexpr int kMemory = 64;
    using Row = std::array<double, kMemory>;

    /// In steps. Long games need a long memory, and large ones cannot afford it.
    static int memory_for(double unknowns);

    void note_changes(std::span<const double> x, std::span<const double> g);
    Row mixture() const;

    int steps_ = 0;
    double first_residual_ = 0;
    std::vector<double> last_g_;
    std::vector<double> last_residual_;
    // From each step to the next. They only steer, so floats will do.
    std::array<std::vector<float>, kMemory - 1> g_changes_;
    std::array<std::vector<float>, kMemory - 1> residual_changes_;
    /// The residual's changes times each other (the lower triangle), and times the last residual.
    std::array<Row, kMemory> products_{};
    Row with_residual_{};
};

}  // namespace minolab::exact
