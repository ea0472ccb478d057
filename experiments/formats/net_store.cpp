#include "experiments/formats/net_store.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>

#include "experiments/formats/net_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

class NetStore {
public:
    SharedNet keep(std::string_view bytes) {
        const std::string crc = crc_of_bytes(bytes);
        const std::scoped_lock lock(mutex_);
        if (!kept_.contains(crc))
            kept_.emplace(crc, Kept{std::make_shared<const Net>(read_net(bytes)), std::string(bytes)});
        return kept_[crc].net;
    }

    SharedNet builtin(const BuiltinFile& file) {
        const std::scoped_lock lock(mutex_);
        SharedNet& net = builtins_[file.name];
        return net ? net : net = std::make_shared<const Net>(read_net(file.text));
    }

    /// Null if there is none.
    SharedNet find(const std::string& crc) {
        const std::scoped_lock lock(mutex_);
        return kept_.contains(crc) ? kept_[crc].net : nullptr;
    }

    std::vector<std::string> unsent(std::set<std::string>& sent) {
        const std::scoped_lock lock(mutex_);
        std::vector<std::string> files;
        for (const auto& [crc, kept] : kept_) {
            if (sent.insert(crc).second) files.push_back(kept.bytes);
        }
        return files;
    }

private:
    struct Kept {
        SharedNet net;
        std::string bytes;
    };

    std::mutex mutex_;
    std::map<std::string, Kept> kept_;
    std::map<std::string_view, SharedNet> builtins_;
};

NetStore& net_store() {
    static NetStore store;
    return store;
}

SharedNet load_net(const std::string& path) {
    const std::string bytes = read_bytes(path, kLargestNetFile);
    return at_place(in_quotes(path), [&] { return keep_net(bytes); });
}

/// Where it was or, for a result that has been moved with its net, in the current folder.
SharedNet find_by_crc(const std::string& path, const std::string& crc) {
    if (SharedNet kept = net_store().find(crc)) return kept;
    std::string found = "is not there";
    for (const std::string& place : {path, std::filesystem::path(path).filename().string()}) {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(place, ignored)) continue;
        const std::string bytes = read_bytes(place, kLargestNetFile);
        if (crc_of_bytes(bytes) == crc) return keep_net(bytes);
        if (place == path) found = "now has " + crc_of_bytes(bytes);
    }
    throw InputError(
        fmt::format("it needs the net {} with CRC-32 {}, and that file {}; put it back, or in the current folder",
                    in_quotes(path), printable(crc), found));
}

NamedNet read_named_net(const Node& entry, const std::string& folder) {
    if (entry.is_table()) entry.allow_only({"file", "crc32"});
    const std::optional<Node> file = entry.is_table() ? entry.find("file") : entry;
    if (!file) entry.fail("name a file, like net = \"mine.safetensors\"");
    const std::optional<Node> crc = entry.is_table() ? entry.find("crc32") : std::nullopt;
    const std::string name = file->string();
    const std::string wanted = crc ? lower_case(crc->string()) : "";
    return at_place(entry.place(), [&]() -> NamedNet {
        const auto builtin =
            std::ranges::find_if(builtin_nets(), [&](const BuiltinFile& one) { return same_name(one.name, name); });
        if (builtin != builtin_nets().end()) {
            const SharedNet net = net_store().builtin(*builtin);
            if (!crc || net->crc == wanted) return {std::string(builtin->name), net};
        }
        const std::string path = (std::filesystem::path(folder) / name).string();
        return {path, crc ? find_by_crc(path, wanted) : load_net(path)};
    });
}

}  // namespace

SharedNet keep_net(std::string_view bytes) { return net_store().keep(bytes); }
std::vector<std::string> unsent_nets(std::set<std::string>& sent) { return net_store().unsent(sent); }

void keep_nets_named_in(const Json& config, const std::vector<std::string>& folders) {
    if (!config.is_structured()) return;
    for (const Json& part : config) keep_nets_named_in(part, folders);
    if (!config.contains("file") || !config.contains("crc32")) return;
    const std::filesystem::path file = config["file"].get<std::string>();
    for (const std::string& folder : folders) {
        for (const std::filesystem::path& place : {folder / file, folder / file.filename()}) {
            if (std::error_code ignored; !std::filesystem::is_regular_file(place, ignored)) continue;
            const std::string bytes = read_bytes(place, kLargestNetFile);
            if (config["crc32"] == crc_of_bytes(bytes)) return void(keep_net(bytes));
        }
    }
}

std::vector<NamedNet> read_nets(const Node& nets, const std::string& folder) {
    constexpr std::size_t kMostNets = 16;
    if (nets.elements().size() > kMostNets) nets.fail(fmt::format("a bot may name at most {} nets", kMostNets));
    std::vector<NamedNet> named;
    for (const Node& entry : nets.elements()) named.push_back(read_named_net(entry, folder));
    return named;
}

void read_net_weights(const Node& weights, BotNets& nets) {
    const std::vector<Node> given = weights.elements();
    if (given.size() != 1 && given.size() != nets.nets.size())
        weights.fail(fmt::format("give one number, or one for each net; the bot has {}", nets.nets.size()));
    for (std::size_t i = 0; NamedNet & one : nets.nets)
        one.weight =
            given[i++ % given.size()].parse_with([](std::string_view text) { return parse_number(text, 1e-6, 1e6); });
}

Json nets_json(const BotNets& nets) {
    Json keys = {{"net", Json::array()}, {"net_weight", Json::array()}};
    for (const NamedNet& one : nets.nets) {
        keys["net"].push_back({{"file", one.file}, {"crc32", one.net->crc}});
        keys["net_weight"].push_back(one.weight);
    }
    return keys;
}

}  // namespace minolab
