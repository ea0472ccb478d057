// The program's commands, inside another program.
#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "experiments/cli/execution.hpp"
#include "experiments/io/document.hpp"
#include "experiments/library/internals.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::v1 {

struct Result::Data {
    std::string text;
    Json json;
    bool succeeded = false;
};

std::string version() { return MINOLAB_VERSION; }

Result Internals::run(const std::vector<std::string>& arguments, const std::stop_token& stop) {
    if (arguments.empty()) throw InputError("no command was given; begin with one such as \"sweep\"");
    std::vector<std::string> words = {"minolab"};
    words.insert(words.end(), arguments.begin(), arguments.end());

    // The limit on threads and the flag that ends a timed run belong to the whole process.
    static std::mutex mutex;
    std::unique_lock turn(mutex, std::defer_lock);
    while (!turn.try_lock()) {
        if (stop.stop_requested()) throw std::runtime_error("stopped while another run had its turn");
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const GuestSignals guest;
    const std::stop_callback on_stop(stop, interrupt);
    const auto data = std::make_shared<Result::Data>();
    const auto keep = [&](const std::string& text, const Json& result) {
        data->text = text;
        data->json = result;
    };
    data->succeeded = run_command(words, nullptr, keep) == kDone;
    return Result(data);
}

Result run(const std::vector<std::string>& arguments) { return run_until(arguments, {}); }

Result run_until(const std::vector<std::string>& arguments, const std::stop_token& stop) {
    return with_public_errors([&] { return Internals::run(arguments, stop); });
}

Result::Result(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

std::string Result::text() const { return data_->text; }
std::string Result::json() const { return to_text(data_->json); }
bool Result::succeeded() const { return data_->succeeded; }

double Result::number(const std::string& pointer) const {
    try {
        const Json& value = data_->json.at(Json::json_pointer(pointer));
        if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
        return value.is_null() ? NAN : value.get<double>();
    } catch (const Json::exception&) {
        throw InputError(fmt::format(
            "the result has no number at {}; write a path through its json(), like /rows/0/lines", in_quotes(pointer)));
    }
}

}  // namespace minolab::v1
