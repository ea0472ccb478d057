// Cuts a stream of bytes into lines, in bounded memory however long a line is.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace minolab {

class LineReader {
public:
    struct Line {
        std::string text;  ///< Without its end, or a carriage return before that.
        /// Such a line is given as soon as it passes the limit, with no text, and the rest of it is thrown away.
        bool is_too_long = false;
    };

    explicit LineReader(std::size_t longest, char end = '\n') : longest_(longest), end_(end) {}

    /// Take every line before feeding it again, and memory stays within one feed and one line.
    void feed(std::string_view bytes);
    /// Feeds it one read of the file. Returns false at the end, which also ends an unfinished line.
    bool read_from(int descriptor);

    std::optional<Line> take();

private:
    std::size_t longest_;
    char end_;
    std::string partial_;
    bool is_skipping_ = false;
    std::deque<Line> lines_;
};

}  // namespace minolab
