#include "experiments/io/binary.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

namespace minolab {

namespace base64 = boost::beast::detail::base64;

Json binary_of(std::string_view bytes) {
    Json::binary_t::container_type copy;
    fill_from(bytes, copy);
    return Json::binary(std::move(copy));
}

std::string_view bytes_in(const Json& binary) { return bytes_of(binary.get_binary()); }

std::string base64_of(std::string_view bytes) {
    std::string text(base64::encoded_size(bytes.size()), ' ');
    base64::encode(text.data(), bytes.data(), bytes.size());
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes(text.size(), ' ');
    bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
    return bytes;
}

}  // namespace minolab
