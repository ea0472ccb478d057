#include "experiments/system/line_reader.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace minolab {

void LineReader::feed(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::string_view part = bytes.substr(0, bytes.find(end_));
        if (!is_skipping_ && partial_.size() + part.size() > longest_) {
            lines_.push_back({{}, true});
            partial_.clear();
            is_skipping_ = true;
        }
        if (!is_skipping_) partial_ += part;
        if (part.size() == bytes.size()) return;
        bytes.remove_prefix(part.size() + 1);
        if (partial_.ends_with('\r')) partial_.pop_back();
        if (!std::exchange(is_skipping_, false)) lines_.push_back({std::exchange(partial_, {})});
    }
}

bool LineReader::read_from(int descriptor) {
    std::array<char, 16384> bytes{};
    const ssize_t count = read(descriptor, bytes.data(), bytes.size());
    if (count > 0) feed({bytes.data(), static_cast<std::size_t>(count)});
    if (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN))) return true;
    if (!partial_.empty()) feed({&end_, 1});
    return false;
}

std::optional<LineReader::Line> LineReader::take() {
    if (lines_.empty()) return std::nullopt;
    Line line = std::move(lines_.front());
    lines_.pop_front();
    return line;
}

}  // namespace minolab
