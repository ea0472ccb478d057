#include "experiments/runner/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/packed_json.hpp"
#include "search/base/budget.hpp"

namespace minolab {
namespace {

constexpr int kFormat = 1;

std::string crc_of(const std::string& identity, const Json& state) {
    boost::crc_32_type crc;
    crc.process_bytes(identity.data(), identity.size());
    dump_in_parts(state, [&](std::string_view part) { crc.process_bytes(part.data(), part.size()); });
    return fmt::format("{:08x}", crc.checksum());
}

InputError refusal(std::string_view why, std::string_view remedy) {
    return InputError(fmt::format("{}\nit is left untouched; {}", why, remedy));
}

/// The lock is on a file of its own, because each save replaces the checkpoint's. The kernel frees it on any exit.
std::string lock_path_of(const std::string& path) { return real_path(path) + ".lock"; }

int take_lock(const std::string& lock_path, const std::string& path) {
    // To see that a lock is free, `is_checkpoint_in_use` must hold it for an instant.
    const Clock::time_point patience = seconds_from_now(0.2);
    while (true) {
        const int lock = open(lock_path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
        if (lock < 0) throw InputError(fmt::format("cannot create {}: {}", in_quotes(lock_path), std::strerror(errno)));
        // A file system without locks, as some clusters have, is no reason not to run.
        if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(lock);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            if (Clock::now() < patience) continue;
            throw InputError(fmt::format("checkpoint {} is in use by another process; stop that, or name another file",
                                         in_quotes(path)));
        }
        // Its last owner may have removed it between our open and our lock.
        struct stat status {};
        if (fstat(lock, &status) != 0 || status.st_nlink > 0) return lock;
        close(lock);
    }
}

}  // namespace

void bring_up_to_date(Json& identity) {
    for (auto part = identity.begin(); identity.is_structured() && part != identity.end(); ++part) {
        const std::string key = identity.is_object() && part->is_object() ? part.key() : "";
        if (key == "bot") {
            *part = bot_json(read_bot(Node::from_json(*part, key)));
        } else if (key == "rules") {
            *part = rules_json(read_rules(Node::from_json(*part, key)));
        } else {
            bring_up_to_date(*part);
        }
    }
}

Json read_checkpoint(const std::string& path, std::string_view remedy) {
    const std::string name = "checkpoint " + in_quotes(path);
    Json file;
    try {
        file = read_json_file(path, "checkpoint", "streams");
    } catch (const InputError& damage) {
        throw refusal(damage.what(), remedy);
    }
    // Looking up a key that is missing would add it, and move the values that others refer to.
    for (const char* key : {"kind", "format", "crc32", "identity", "state"}) file.emplace(key, nullptr);
    if (file["kind"] != "checkpoint") throw refusal(in_quotes(path) + " is not a minolab checkpoint", remedy);
    if (file["format"].is_number() && file["format"] > kFormat) {
        throw refusal(
            fmt::format("{} has the newer format {}, and this minolab reads {}", name, file["format"].dump(), kFormat),
            "resume it with a newer minolab");
    }
    if (file["format"] != kFormat || file["crc32"] != crc_of(file["identity"].dump(), file["state"])) {
        throw refusal(name + " is damaged: its contents do not match their checksum", remedy);
    }
    return file;
}

bool is_checkpoint(const std::string& path) {
    // A pipe could not be read a second time.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return is_checkpoint_in_use(path);
    std::string head(100, ' ');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    std::erase_if(head, [](char letter) { return letter <= ' '; });
    return head.find(R"("kind":"checkpoint")") != std::string::npos;
}

bool is_checkpoint_in_use(const std::string& path) {
    const int lock = open(lock_path_of(path).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (lock < 0) return false;
    const bool is_held = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(lock);
    return is_held;
}

Checkpoint::Checkpoint(std::string path, const Json& identity, std::vector<Cause> causes)
    : path_(std::move(path)),
      identity_(identity.dump(-1, ' ', false, Json::error_handler_t::replace)),
      causes_(std::move(causes)),
      lock_path_(lock_path_of(path_)) {
    check_writable(path_);
    if (std::filesystem::is_other(path_)) {
        throw InputError(fmt::format("checkpoint {} is a pipe or a device; name a plain file", in_quotes(path_)));
    }
    lock_ = take_lock(lock_path_, path_);
}

Checkpoint::~Checkpoint() {
    unlink(lock_path_.c_str());
    close(lock_);
}

Json Checkpoint::load() const {
    if (!std::filesystem::exists(path_)) return nullptr;
    const std::string name = "checkpoint " + in_quotes(path_);
    Json file = read_checkpoint(path_, "to start afresh, remove it or name another file");
    const Json identity = Json::parse(identity_);
    if (Json& saved = file["identity"]; saved.is_object() && saved != identity) {
        at_place(name, [&] { bring_up_to_date(saved); });
        for (const auto& option : identity.items()) saved.emplace(option.key(), nullptr);
    }
    if (const std::string change = first_difference(file["identity"], identity, causes_); !change.empty()) {
        throw refusal(fmt::format("{} is of another configuration: its {}", name, change),
                      "give the options that it was made with, or name another file");
    }
    return std::move(file["state"]);
}

void Checkpoint::save(const Json& state) const {
    const std::string head =
        fmt::format("{{\"format\":{},\"kind\":\"checkpoint\",\"crc32\":\"{}\",\n\"identity\":{},\n\"state\":", kFormat,
                    crc_of(identity_, state), identity_);
    const auto write = [&](std::FILE* file) {
        const auto put = [&](std::string_view part) { std::fwrite(part.data(), 1, part.size(), file); };
        put(head);
        dump_in_parts(state, put);
        put("}");
    };
    write_atomically(path_, write, ".tmp");
}

std::string first_difference(const Json& found, const Json& wanted, std::span<const Cause> causes) {
    // Unordered, so that the order of keys is no difference.
    const nlohmann::json unordered = found;
    const nlohmann::json patch = nlohmann::json::diff(unordered, wanted);
    if (patch.empty()) return "";
    const auto show = [](const nlohmann::json& value) {
        const std::string text = value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
        return text.size() > 60 ? text.substr(0, 57) + "..." : text;
    };
    const auto cause_of = [&](const nlohmann::json& change) {
        const std::string path = change["path"].get<std::string>() + "/";
        return std::ranges::find_if(causes, [&](const Cause& one) { return path.find(one.part) != std::string::npos; });
    };
    const nlohmann::json& change = *std::min_element(
        patch.begin(), patch.end(), [&](const auto& a, const auto& b) { return cause_of(a) < cause_of(b); });
    const auto cause = cause_of(change);
    std::string path = change["path"].get<std::string>();
    const std::string was = change["op"] == "add" ? "missing" : show(unordered[nlohmann::json::json_pointer(path)]);
    std::ranges::replace(path, '/', '.');
    return fmt::format("{} is {}, not {}{}", printable(path.empty() ? "content" : path.substr(1)), was,
                       change.contains("value") ? show(change["value"]) : "missing",
                       cause == causes.end() || cause->flag.empty() ? "" : " (" + cause->flag + ")");
}

}  // namespace minolab
