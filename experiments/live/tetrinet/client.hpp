// A TetriNET player as a state machine. Bytes, time and the bot's moves go in; messages and notes come out. It has no
// socket, clock or thread.
#pragma once

#include <utility>

#include "experiments/live/tetrinet/own_game.hpp"
#include "experiments/live/tetrinet/room.hpp"
#include "experiments/system/line_reader.hpp"

namespace minolab::tetrinet {

/// Times are in seconds.
struct ClientOptions {
    std::string nick = "minolab";
    std::string team{};
    std::string version{};  ///< Of this program, for a server that asks.
    bool is_tetrifast = false;
    double pace = 1;       ///< From one piece to the next.
    double patience = 60;  ///< With a player whose field does not change.
    std::optional<int> auto_start{};
    std::optional<std::uint64_t> games{};
    Seed seed{};
};

struct Scorecard {
    std::uint64_t games = 0;  ///< Those that it played in, and that the server ended.
    std::uint64_t wins = 0;
    std::uint64_t stalled = 0;  ///< Of those games, the ones that it had to stop or give up.
    std::uint64_t cut_off = 0;  ///< Games whose end it never saw.
    std::uint64_t pieces = 0;
    std::uint64_t lines = 0;
    std::uint64_t rows_sent = 0;
    std::uint64_t rows_received = 0;
    std::uint64_t specials_used = 0;
    std::uint64_t specials_received = 0;
    std::uint64_t connections = 0;  ///< On which it was given a slot.
    std::uint64_t bad_messages = 0;
};

/// Why the client wants its connection closed.
struct Parting {
    enum class Kind : std::uint8_t { Finished, Refused, Kicked, ServerSilent };
    Kind kind;
    std::string reason{};
};

class Client {
public:
    struct Output {
        std::vector<std::string> messages;  ///< For the server, without their ends.
        std::vector<std::string> notes;     ///< For the user, and safe to show.
    };
    struct Question {
        std::uint64_t number;
        Situation situation;
    };

    /// The bot is asked here only about specials. Its moves, which may take long, come through `answer`.
    Client(ClientOptions options, const Rules& rules, const Bot& bot);

    void connect(const Address& server);
    void disconnect();
    /// Messages may be split or joined anywhere.
    void receive(std::string_view bytes);
    void pass(double seconds);

    /// Set while it waits for a move. It is withdrawn if the game ends first.
    const std::optional<Question>& question() const { return question_; }
    /// An answer to any but the current question is dropped.
    void answer(std::uint64_t number, Decision decision);

    /// Take it after each call above, and memory stays bounded.
    Output take_output() { return std::exchange(output_, {}); }
    /// How soon a piece is due, if one is.
    std::optional<double> seconds_to_next_piece() const;
    const std::optional<Parting>& parting() const { return parting_; }
    const Scorecard& scorecard() const { return scorecard_; }
    const Room& room() const { return room_; }

private:
    enum class Phase : std::uint8_t { Offline, LoggingIn, Lobby, InGame };

    /// What it keeps of the game under way, or of the last one. Times are in seconds, and a pause stops all but its
    /// own.
    struct GameState {
        bool has_begun = false;
        bool is_entrant = false;
        bool awaits_winner = false;
        bool was_stalled = false;
        bool is_second_thought = false;
        double to_next_piece = 0;
        double stalled_for = 0;
        std::optional<double> paused_for{};
        bool was_left_in_pause = false;
    };

    void handle(const LineReader::Line& line);
    void on(const Unknown& /*message*/) {}
    void on(const Heartbeat& message);
    void on(const AskedWhichClient& message);
    void on(const ServerIsTetrinetx& /*message*/) { is_tetrinetx_ = true; }
    void on(const Welcome& message);
    void on(const Refusal& message);
    void on(const Joined& message);
    void on(const Left& message);
    void on(const Kicked& message);
    void on(const Team& message);
    void on(const Chat& message);
    void on(const NewGame& message);
    void on(const UnplayableGame& message);
    void on(const GameUnderWay& message);
    void on(const GameOver& message);
    void on(const Pause& message);
    void on(const Lost& message);
    void on(const Won& message);
    void on(const FieldUpdate& message);
    void on(const Attack& message);
    void expect_slot() const;
    void expect_game() const;
    void expect_other(int slot) const;

    bool is_playing() const { return own_ && own_->is_alive(); }
    bool has_played_enough() const { return options_.games && scorecard_.games >= *options_.games; }
    bool begin_game();
    void leave_game();
    void cut_game_off();
    void ask();
    void play(const Decision& decision);
    void use_special();
    void report_field();
    void report_loss();

    void pass_in_lobby(double seconds);
    void pass_in_pause(double seconds);
    void pass_in_play(double seconds);
    void keep_alive();

    void send(std::string message);
    void note(std::string text) { output_.notes.push_back(std::move(text)); }
    void complain(std::string text);

    ClientOptions options_;
    Rules rules_;
    const Bot& bot_;
    Scorecard scorecard_;
    Output output_;
    std::optional<Parting> parting_;
    std::optional<Question> question_;
    std::uint64_t questions_ = 0;
    Dice seeds_;

    LineReader reader_;
    Phase phase_ = Phase::Offline;
    bool is_tetrinetx_ = false;
    int slot_ = 0;
    Room room_;
    GameState game_;
    std::optional<OwnGame> own_;
    double lobby_wait_ = 0;  ///< Until it starts a game, or stops waiting to hear who won its last.
    double since_sent_ = 0;
    double since_heard_ = 0;
    double since_ping_ = 0;
    double since_heartbeat_ = 0;
};

}  // namespace minolab::tetrinet
