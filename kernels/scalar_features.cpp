// To add a feature, write its function here and give it a row in the table.
#include "kernels/scalar_features.hpp"

#include <algorithm>
#include <cstdlib>

namespace minolab {
namespace {

int parity(const Scene& scene) {
    int dark_less_light = 0;
    for (int x = 0; x < scene.width; ++x) {
        for (int y = 0; y < scene.board.height(); ++y) {
            if (scene.board.filled(x, y)) dark_less_light += (x + y) % 2 == 0 ? 1 : -1;
        }
    }
    return std::abs(dark_less_light);
}

int wall_distance(const Scene& scene) {
    return std::min(scene.move.x(), scene.width - scene.move.x() - scene.move.shape().width);
}

constexpr auto kScalarFeatures = std::to_array<ScalarFeature>({
    {"parity", Subject::Board, [](int width, int height) { return width * (height + 4); }, parity,
     "how many more filled cells lie on one colour of a chessboard than on the other"},
    {"wall_distance", Subject::Move, [](int width, int /*height*/) { return width / 2; }, wall_distance,
     "columns between the piece and the nearer wall"},
});

constexpr bool fits_a_lane(const ScalarFeature& feature) {
    return feature.bound(kMaxWidth, kMaxHeight) <= 30'000 &&
           (feature.subject == Subject::Board || feature.subject == Subject::Move);
}
static_assert(std::ranges::all_of(kScalarFeatures, fits_a_lane), "a scalar feature has one value, of at most 30,000");
static_assert(kFeatureCount + kScalarFeatures.size() <= 256, "a Feature is one byte");

}  // namespace

std::span<const ScalarFeature> scalar_features() { return kScalarFeatures; }

int measure_scalar(Feature feature, const Scene& scene) {
    const ScalarFeature& plain = kScalarFeatures[static_cast<int>(feature) - kFeatureCount];
    if (plain.subject == Subject::Move && !scene.move.exists()) return 0;
    return std::clamp(plain.measure(scene), 0, plain.bound(scene.width, scene.height));
}

}  // namespace minolab
