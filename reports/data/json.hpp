// A forgiving view of parsed JSON. What is missing, null or of another type reads as unknown, so figures need no
// checks.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace minolab::reports {

/// A file that cannot be drawn. The message says why, and what would work.
struct UnusableFile : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Every view keeps its whole document alive.
class Json {
public:
    Json() = default;
    /// Throws UnusableFile.
    static Json parse(std::string_view written);

    Json operator[](std::string_view key) const;
    Json at(std::size_t index) const;
    std::vector<Json> items() const;
    std::vector<std::pair<std::string, Json>> members() const;

    bool exists() const;
    bool is_number() const;
    bool is_list() const;
    bool is_true() const;
    /// NaN where unknown.
    double number() const;
    /// A number held within the limits; `low` where unknown.
    int whole(int low, int high) const;
    /// A string as it is, a number or truth value written out, a list of those with commas; otherwise empty.
    std::string text() const;

private:
    explicit Json(std::shared_ptr<const nlohmann::json> value) : value_(std::move(value)) {}
    Json view(const nlohmann::json& part) const { return Json({value_, &part}); }

    std::shared_ptr<const nlohmann::json> value_;
};

}  // namespace minolab::reports
