// PNG and JPEG files, through stb_image.
#pragma once

#include <string>
#include <string_view>

#include "experiments/live/vision/picture.hpp"

namespace minolab::vision {

/// An 8K screen has 33 million.
inline constexpr std::int64_t kMostPixels = 36'000'000;
inline constexpr std::size_t kLargestPictureFile = std::size_t{64} << 20U;

/// Whether this build has the library. Without it, the two functions that need it throw InputError.
bool has_picture_files();

/// Whether the bytes begin as a PNG or a JPEG does.
bool is_picture(std::string_view bytes);
/// Throws InputError, before it decodes anything if there are too many pixels.
Picture decode_picture(std::string_view bytes);
/// A PNG or, given a quality from 1 to 100, a JPEG.
std::string encode_picture(const Picture& picture, int jpeg_quality = 0);

}  // namespace minolab::vision
