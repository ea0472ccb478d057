#include "experiments/live/vision/picture_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>

#include "search/base/error.hpp"

#ifdef MINOLAB_HAS_STB
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb_image.h>
#include <stb_image_write.h>
#endif

namespace minolab::vision {

bool is_picture(std::string_view bytes) { return bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8\xFF"); }

#ifdef MINOLAB_HAS_STB

bool has_picture_files() { return true; }

Picture decode_picture(std::string_view bytes) {
    const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    Rect area;
    const bool has_size = stbi_info_from_memory(data, size, &area.width, &area.height, nullptr) != 0;
    if (!has_size || area.size() > kMostPixels) {
        throw InputError(
            fmt::format("the picture {} over the limit of {} million pixels; crop it, or take it again",
                        has_size ? fmt::format("is {}x{},", area.width, area.height) : "is damaged, or far",
                        kMostPixels / 1'000'000));
    }
    const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
        stbi_load_from_memory(data, size, &area.width, &area.height, nullptr, kChannels), stbi_image_free);
    if (!rgb) throw InputError("the picture is damaged or cut short; take it again");
    Picture picture(area);
    for (const stbi_uc* next = rgb.get(); Pixel & pixel : picture.pixels) {
        pixel = {next[2], next[1], next[0], 0};
        next += kChannels;
    }
    return picture;
}

std::string encode_picture(const Picture& picture, int jpeg_quality) {
    std::vector<std::uint8_t> rgb;
    for (const Pixel pixel : picture.pixels) rgb.insert(rgb.end(), {pixel[2], pixel[1], pixel[0]});
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    };
    const Rect& area = picture.area;
    if (jpeg_quality > 0) {
        stbi_write_jpg_to_func(append, &bytes, area.width, area.height, kChannels, rgb.data(), jpeg_quality);
    } else {
        stbi_write_png_to_func(append, &bytes, area.width, area.height, kChannels, rgb.data(), 0);
    }
    return bytes;
}

#else

constexpr const char* kNoStb = "this minolab was built without pictures; install libstb-dev, and build it again";

bool has_picture_files() { return false; }
Picture decode_picture(std::string_view /*bytes*/) { throw InputError(kNoStb); }
std::string encode_picture(const Picture& /*picture*/, int /*jpeg_quality*/) { throw InputError(kNoStb); }

#endif

}  // namespace minolab::vision
