#include "search/exact/bot_drops.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "search/base/error.hpp"

namespace minolab::exact {
namespace {

/// Asks the bot once for each position, though a graph is listed twice.
class BotMoves {
public:
    BotMoves(const Bot& bot, const SmallGame& game)
        : bot_(bot), game_(game), has_piece_(game.carry != Carry::Nothing) {}

    DropList list(std::span<const Key> keys) {
        constexpr std::size_t kBatch = 128;
        DropList listed;
        for (std::size_t first = 0; first < keys.size(); first += kBatch) {
            const std::span<const Key> batch = keys.subspan(first, std::min(kBatch, keys.size() - first));
            for (std::size_t i = 0; const Answers& answers : answers_to(batch)) add_drops(batch[i++], answers, listed);
        }
        return listed;
    }

private:
    /// By the piece dealt.
    using Answers = std::array<Action, kPieceCount>;

    Position position_of(Key key, Piece dealt) const {
        Position position;
        position.board = game_.field.unpack(has_piece_ ? key >> 3U : key);
        if (game_.carry == Carry::Preview) position.pieces.push_back(static_cast<Piece>(key & 7U));
        if (game_.carry == Carry::Hold) position.held = static_cast<Piece>(key & 7U);
        position.pieces.push_back(dealt);
        return position;
    }

    std::vector<Answers> answers_to(std::span<const Key> keys) {
        std::vector<Answers> answers;
        std::unique_lock lock(mutex_);
        if (known_.contains(keys[0])) {
            for (const Key key : keys) answers.push_back(known_.at(key));
            return answers;
        }
        lock.unlock();
        answers = ask(keys);
        lock.lock();
        for (std::size_t i = 0; i < keys.size(); ++i) known_.emplace(keys[i], answers[i]);
        return answers;
    }

    std::vector<Answers> ask(std::span<const Key> keys) const {
        std::vector<Position> positions;
        for (const Key key : keys) {
            for (const Piece dealt : game_.odds.possible()) positions.push_back(position_of(key, dealt));
        }
        // Some are asked again, as they would come up in another game.
        const std::size_t asked = positions.size();
        std::vector<std::size_t> again;
        for (std::size_t i = 0; i < asked; ++i) {
            constexpr std::uint64_t kOneIn = 16;
            const std::uint64_t random = Seed{keys[i * keys.size() / asked]}.output(i % (asked / keys.size()) + 1);
            if (random % kOneIn != 0) continue;
            Position twin = positions[i];
            twin.samples = {random};
            twin.move_number = random >> 48U;
            positions.push_back(twin);
            again.push_back(i);
        }
        std::vector<const Position*> pointers(positions.size());
        for (std::size_t i = 0; i < positions.size(); ++i) pointers[i] = &positions[i];
        std::vector<Decision> decisions(positions.size());
        bot_.choose(pointers, decisions);
        for (std::size_t twin = asked; const std::size_t i : again) {
            if (decisions[twin++].move != decisions[i].move)
                throw InputError("it makes different moves in the same position, so it has no exact mean here");
        }

        std::vector<Answers> answers(keys.size());
        for (const Decision* decision = decisions.data(); Answers & answer : answers) {
            for (const Piece dealt : game_.odds.possible()) {
                answer[index_of(dealt)] = {decision->move, decision->flags};
                ++decision;
            }
        }
        return answers;
    }

    void add_drops(Key key, const Answers& answers, DropList& listed) const {
        std::uint8_t& count = listed.counts.emplace_back(0);
        const Board before = position_of(key, Piece::I).board;
        for (const Piece dealt : game_.odds.possible()) {
            const Action action = answers[index_of(dealt)];
            if (!action.move.exists()) continue;
            Board board = before;
            const int lines = board.play(action.move, game_.field.width);
            if (board.height() > game_.field.height) continue;
            Key next = game_.field.pack(board);
            const bool keeps_held = game_.carry == Carry::Hold && action.flags.use != Use::Hold;
            if (has_piece_) next = next << 3U | (keeps_held ? key & 7U : index_of(dealt));
            listed.drops.push_back(PackedDrop::of(dealt, lines, next));
            ++count;
        }
    }

    const Bot& bot_;
    SmallGame game_;
    bool has_piece_;
    std::mutex mutex_;
    std::unordered_map<Key, Answers> known_;
};

}  // namespace

DropSource drops_of(const Bot& bot, const SmallGame& game) {
    return {.list = [moves = std::make_shared<BotMoves>(bot, game)](
                        std::span<const Key> keys) { return moves->list(keys); },
            .has_piece = game.carry != Carry::Nothing,
            .bytes_a_key = 56};
}

}  // namespace minolab::exact
