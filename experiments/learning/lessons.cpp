#include "experiments/learning/lessons.hpp"

#include <tbb/task_arena.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/binary.hpp"
#include "experiments/io/numbers.hpp"
#include "search/base/parallel.hpp"

namespace minolab {
namespace {

constexpr int kScoutGroups = 16;

Net first_net(const Syllabus& syllabus) {
    const Setup& setup = syllabus.setup;
    const auto [lowest, highest] = std::ranges::minmax(syllabus.heights);
    const Schooling schooling{lowest, highest, setup.rules.preview > 0, syllabus.discount};
    if (setup.bot.nets.empty())
        return {syllabus.shape, schooling, first_weights(syllabus.shape, setup.seed.for_purpose(Purpose::Breeding))};
    Net net = *setup.bot.nets.for_game(setup.rules).net;
    const std::uint64_t samples = std::exchange(net.schooling, schooling).samples;
    net.schooling.samples = samples;
    return net;
}

}  // namespace

Lessons::Lessons(Syllabus syllabus, Isa isa)
    : syllabus_(std::move(syllabus)),
      isa_(isa),
      playing_(std::make_shared<Net>(first_net(syllabus_))),
      mean_weights_(playing_->weights) {
    learner_.emplace(playing_->shape, Learner::State{playing_->weights}, syllabus_.setup.rules.odds.possible(), isa);
    for (int group = 0; group < kScoutGroups; ++group) {
        Setup setup = syllabus_.setup;
        setup.bot.nets = {};
        setup.bot.search = {};
        setup.bot.search.widths = {syllabus_.shortlist};
        setup.rules.field.height = syllabus_.heights[group % syllabus_.heights.size()];
        setup.seed = setup.seed.for_purpose(Purpose::Training, group);
        scouts_.push_back(std::make_unique<Scouts>(std::move(setup), playing_, isa));
    }
}

double Lessons::error() const { return std::sqrt(mean_square_); }

void Lessons::take_round(const Workers& workers) {
    constexpr double kNoDeadline = 1e6;
    playing_->weights = learner_->state().weights;
    playing_->integers.assign(playing_->shape, playing_->weights);
    std::vector<Task*> tasks;
    for (const auto& group : scouts_) {
        group->set_out(syllabus_.steps);
        tasks.push_back(group.get());
    }
    // Isolated, the learner does not take up scouting while it waits for its own parts.
    for_each_in_parallel(2, [&](std::size_t i) {
        i == 0 ? tbb::this_task_arena::isolate([&] { learn(); }) : workers.advance(tasks, kNoDeadline);
    });
    collect();
}

void Lessons::learn() {
    if (waiting_.empty()) return;
    const std::uint64_t boards = waiting_.size() / Scouts::samples_a_board(syllabus_.setup.rules);
    samples_before_ = std::exchange(samples_, samples_ + boards);
    const auto done = static_cast<double>(samples_);
    // It warms up, and then falls. A net that has been trained before starts further down.
    const double earlier = std::min(static_cast<double>(playing_->schooling.samples), 1e7);
    const double rate = syllabus_.rate * std::min(done / 1e5, 1.0) / std::sqrt(1 + (earlier + done) / 1e6);
    // The means are over about the last twelfth of the samples.
    const double news = std::min(12 * static_cast<double>(boards) / done, 1.0);

    double squares = 0;
    const std::size_t batches = waiting_.size() / Learner::kBatch;
    for (std::size_t i = 0; i < batches; ++i)
        squares += learner_->learn(std::span(waiting_).subspan(i * Learner::kBatch, Learner::kBatch),
                                   static_cast<float>(rate));
    mean_square_ += news * (squares / static_cast<double>(batches) - mean_square_);
    move_towards(mean_weights_, learner_->state().weights, static_cast<float>(news));
}

/// Each batch takes a run of samples from every group, and so from every height.
void Lessons::collect() {
    constexpr std::size_t kRun = Learner::kBatch / kScoutGroups;
    waiting_.clear();
    for (std::size_t first = 0; first < scouts_[0]->samples().size(); first += kRun) {
        for (const auto& group : scouts_)
            waiting_.insert(waiting_.end(), &group->samples()[first], &group->samples()[first] + kRun);
    }
}

std::string Lessons::net_file() const {
    Schooling schooling = playing_->schooling;
    schooling.samples = std::min(schooling.samples + samples_, kLargestCount);
    return net_bytes(playing_->shape, schooling, mean_weights_);
}

Json Lessons::save() const {
    const Learner::State& state = learner_->state();
    Json json = roomy_object();
    json.update({{"samples", samples_}, {"samples_before", samples_before_}, {"mean_square", mean_square_}});
    for (const auto& group : scouts_) json["scouts"].push_back(group->save_games());
    json["weights"] = base64_of(bytes_of(state.weights));
    json["means"] = base64_of(bytes_of(state.means));
    json["squares"] = base64_of(bytes_of(state.squares));
    json["mean_weights"] = base64_of(bytes_of(mean_weights_));
    json["waiting"] = base64_of(bytes_of(waiting_));
    return json;
}

void Lessons::load(const Json& state) {
    const NetShape& shape = playing_->shape;
    const auto floats = [&](const char* key, float low, float high) {
        Aligned<float> values;
        fill_from(from_base64(state.at(key).get_ref<const std::string&>()), values);
        const auto is_within = [&](float value) { return value >= low && value <= high; };
        expect_sound(values.size() == shape.size() && std::ranges::all_of(values, is_within), "weights");
        return values;
    };
    const auto weights = [&](const char* key) { return floats(key, -kHeaviestWeight, kHeaviestWeight); };
    learner_.emplace(shape,
                     Learner::State{weights("weights"), floats("means", -1e15F, 1e15F), floats("squares", 0, 1e30F)},
                     syllabus_.setup.rules.odds.possible(), isa_);
    mean_weights_ = weights("mean_weights");
    read_saved(state.at("samples"), samples_);
    read_saved(state.at("samples_before"), samples_before_);
    read_saved(state.at("mean_square"), mean_square_);
    for (std::size_t i = 0; const auto& group : scouts_) group->load_games(state.at("scouts").at(i++));

    fill_from(from_base64(state.at("waiting").get_ref<const std::string&>()), waiting_);
    const auto is_sample = [&, rows = shape.layout().rows()](const Sample& sample) {
        return std::ranges::max(sample.input.rows) < rows && std::ranges::all_of(sample.targets, [](float target) {
                   return target >= 0 && target * kNat <= kSafest;
               });
    };
    expect_sound(
        waiting_.size() % Learner::kBatch == 0 && std::ranges::all_of(waiting_, is_sample) && samples_ <= kLargestCount,
        "samples");
}

}  // namespace minolab
