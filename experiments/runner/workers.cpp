#include "experiments/runner/workers.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <future>
#include <nlohmann/json.hpp>
#include <numeric>

#include "experiments/formats/net_store.hpp"
#include "experiments/io/binary.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"
#include "search/base/parallel.hpp"

namespace minolab {
namespace {

void send(const Cluster& cluster, int rank, const Json& message) { cluster.send(rank, Json::to_cbor(message)); }

std::size_t local_threads() { return tbb::this_task_arena::max_concurrency(); }

/// Each thread starts on the task of its own number, and then takes `next`.
void advance_locally(std::span<Task* const> tasks, std::atomic<std::size_t>& next, Clock::time_point deadline) {
    const auto work = [&](std::size_t index) {
        try {
            do {
                tasks[index]->advance(deadline);
            } while (Clock::now() < deadline && (index = next++) < tasks.size());
        } catch (const Cancelled&) {
            return;  // the task is as it was after its last whole move
        }
    };
    for_each_in_parallel(std::min(local_threads(), tasks.size()), work);
}

Json do_tasks(const Json& message, Isa isa, const TaskFactory& make_task) {
    const Clock::time_point deadline = seconds_from_now(message.at("seconds"));
    for (const Json& net : message.at("nets")) keep_net(bytes_in(net));
    std::vector<std::unique_ptr<Task>> owned;
    std::vector<Task*> tasks;
    for (const Json& task : message.at("tasks")) {
        tasks.push_back(owned.emplace_back(make_task(task.at("recipe"), isa)).get());
        tasks.back()->load(task.at("state"));
    }
    std::atomic<std::size_t> next = local_threads();
    advance_locally(tasks, next, deadline);
    Json states = Json::array();
    for (const Task* task : tasks) states.push_back(task->save());
    return {{"interrupted", was_interrupted()}, {"states", std::move(states)}};
}

}  // namespace

int MachineRequest::threads_here(const Cluster* cluster) const {
    return threads ? *threads : usable_cpus(cluster != nullptr ? cluster->sharers() : Sharers{});
}

Isa MachineRequest::isa_here() const {
    if (isa && !is_available(*isa)) {
        throw InputError(fmt::format("--isa {}: {}; the best that runs here is {}", name_of(*isa), obstacle_to(*isa),
                                     name_of(best_isa())));
    }
    return isa.value_or(best_isa());
}

Workers::Workers(const Cluster& cluster, const MachineRequest& request)
    : cluster_(&cluster), remote_threads_(cluster.size() - 1), sent_nets_(cluster.size() - 1) {
    Json greeting = {{"do", "greet"}};
    if (request.threads) greeting["threads"] = *request.threads;
    if (request.isa) greeting["isa"] = *request.isa;
    for (int rank = 1; rank < cluster.size(); ++rank) {
        send(cluster, rank, greeting);
        const Json reply = Json::from_cbor(cluster.receive().bytes);
        if (reply.contains("error"))
            throw InputError(fmt::format("rank {}: {}", rank, reply["error"].get<std::string>()));
        remote_threads_[rank - 1] = reply.at("threads");
    }
}

int Workers::count() const {
    return std::accumulate(remote_threads_.begin(), remote_threads_.end(), static_cast<int>(local_threads()));
}

void Workers::advance(std::span<Task* const> tasks, double seconds) const {
    const Clock::time_point deadline = seconds_from_now(seconds);
    std::atomic<std::size_t> next = local_threads();
    std::future<void> remote;
    if (ranks() > 1 && tasks.size() > local_threads()) {
        remote = std::async(std::launch::async, [&] { advance_remotely(tasks, next, deadline); });
    }
    advance_locally(tasks, next, deadline);
    if (remote.valid()) remote.get();
}

void Workers::advance_remotely(std::span<Task* const> tasks, std::atomic<std::size_t>& next,
                               Clock::time_point deadline) const {
    std::vector<std::span<Task* const>> lent(ranks());
    int busy = 0;
    const auto lend = [&](int rank) {
        const auto wanted = static_cast<std::size_t>(remote_threads_[rank - 1]);
        const std::size_t first = next.fetch_add(wanted);
        if (first >= tasks.size()) return;
        lent[rank] = tasks.subspan(first, std::min(wanted, tasks.size() - first));
        Json message = {{"do", "work"}, {"seconds", 0}, {"nets", Json::array()}, {"tasks", Json::array()}};
        for (const std::string& net : unsent_nets(sent_nets_[rank - 1])) message["nets"].push_back(binary_of(net));
        for (const Task* task : lent[rank])
            message["tasks"].push_back({{"recipe", task->recipe()}, {"state", task->save()}});
        message["seconds"] = std::chrono::duration<double>(deadline - Clock::now()).count();
        send(*cluster_, rank, message);
        ++busy;
    };

    for (int rank = 1; rank < ranks(); ++rank) lend(rank);
    std::string error;  // every rank is heard out first, so that none is left waiting to send
    for (; busy > 0; --busy) {
        const Cluster::Message message = cluster_->receive();
        const Json reply = Json::from_cbor(message.bytes);
        if (reply.contains("error")) {
            error = fmt::format("rank {}: {}", message.sender, reply["error"].get<std::string>());
            continue;
        }
        for (std::size_t i = 0; Task * task : lent[message.sender]) task->load(reply.at("states").at(i++));
        if (reply.at("interrupted")) interrupt();
        if (Clock::now() < deadline && !cancel_flag()) lend(message.sender);
    }
    if (!error.empty()) throw std::runtime_error(error);
}

void serve(const Cluster& cluster, const TaskFactory& make_task) {
    const auto next_message = [&] { return Json::from_cbor(cluster.receive().bytes); };
    const auto reply_with = [&](const std::function<Json()>& work) {
        Json reply;
        try {
            reply = work();
        } catch (const std::exception& error) {
            reply = {{"error", error.what()}};
        }
        send(cluster, 0, reply);
    };

    Json message = next_message();
    if (message.at("do") != "greet") return;
    MachineRequest request;
    if (message.contains("threads")) request.threads = message["threads"].get<int>();
    if (message.contains("isa")) request.isa = message["isa"].get<Isa>();
    const int threads = request.threads_here(&cluster);
    reply_with([&] { return Json{{"threads", threads}, {"isa", request.isa_here()}}; });
    with_threads(threads, [&] {
        while ((message = next_message()).at("do") == "work") {
            reply_with([&] { return do_tasks(message, request.isa_here(), make_task); });
        }
    });
}

void dismiss(const Cluster& cluster) {
    for (int rank = 1; rank < cluster.size(); ++rank) send(cluster, rank, {{"do", "quit"}});
}

}  // namespace minolab
