// The client against scripted messages and a clock that the test turns.
#include <algorithm>

#include "experiments/formats/rules_file.hpp"
#include "experiments/live/tetrinet/client.hpp"
#include "support/catch.hpp"
#include "support/tetrinet.hpp"

namespace minolab::tetrinet {
namespace {

using test::field_ending;
using test::GameOffer;
using Texts = std::vector<std::string>;

/// Drops its O pieces side by side from the left, so that every sixth clears two rows.
struct Bricklayer : Bot {
    SpecialUse use;
    mutable std::vector<int> seats_seen;

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        const Position& position = *positions[0];
        const int x = static_cast<int>(position.move_number % 6 * 2);
        decisions[0] = {dropped_again(Move::at(first_shape(Piece::O), x, 0), position.board)};
        seats_seen.clear();
        for (int seat = 0; seat < kMaxPlayers; ++seat) {
            if (position.match->players[seat] != nullptr) seats_seen.push_back(seat);
        }
    }
    SpecialUse use_special(const Position& /*position*/, Special /*head*/) const override { return use; }
};

/// A client in a room of three.
struct Seated {
    Bricklayer bot;
    Client client;
    int slot;
    std::string notes;

    explicit Seated(const ClientOptions& options = {}, int own_slot = 1)
        : client(options, load_rules("tetrinet"), bot), slot(own_slot) {
        client.connect({127, 0, 0, 1});
        hear("playernum " + std::to_string(slot));
        for (int other = 1; other <= 3; ++other)
            hear("playerjoin " + std::to_string(other) + " p" + std::to_string(other));
    }

    Texts sent() {
        const Client::Output output = client.take_output();
        for (const std::string& note : output.notes) notes += note + "\n";
        return output.messages;
    }

    /// These return what the client sends meanwhile.
    Texts hear(const std::string& messages) {
        client.receive(test::on_the_wire(messages + "|"));
        return sent();
    }
    Texts move() {
        const Client::Question question = client.question().value();
        client.answer(question.number, question.situation.move_of(bot));
        return sent();
    }
    /// The bot does not answer, and the server stays in touch.
    Texts wait(int seconds) {
        for (int i = 0; i < seconds; ++i) {
            client.receive("winlist\xFF");
            client.pass(1);
        }
        return sent();
    }
    /// Only what the last piece sends.
    Texts play(int pieces) {
        Texts last;
        for (int i = 0; i < pieces; ++i) {
            wait(1);
            last = move();
        }
        return last;
    }

    std::string field() const { return full_text(client.room()[slot].field); }
    int height() const { return client.room()[slot].field.board().height(); }
};

bool has(const Texts& messages, const std::string& message) { return std::ranges::count(messages, message) > 0; }

TEST_CASE("the TetriNET client answers its slot with its team, however the bytes are split") {
    const Bricklayer bot;
    Client client({.nick = "minolab", .is_tetrifast = true}, load_rules("tetrinet"), bot);
    client.connect({127, 0, 0, 1});
    CHECK(client.take_output().messages == Texts{"00429F23A03C9ACC75DF7DD8CD0D4E8BCF0A538297FE157191"});
    for (const char byte : test::on_the_wire("winlist|)#)(!@(*3 4|")) client.receive({&byte, 1});
    CHECK(client.take_output().messages == Texts{"team 4 "});
    client.receive("playernum 2\xFF");
    CHECK(client.take_output().messages == Texts{"team 2 "});
    CHECK(client.room().size() == 1);
}

TEST_CASE("the TetriNET client plays at its pace, and sends its level, its rows and then its field") {
    Seated player({.pace = 2});
    CHECK(player.hear(GameOffer{}.text()) == Texts{"f 1 " + field_ending("")});
    player.wait(1);
    CHECK_FALSE(player.client.question());
    player.wait(1);
    CHECK(player.move() == Texts{"f 1 #3G4G3H4H"});
    Texts last;
    for (int piece = 2; piece <= 6; ++piece) {
        player.wait(2);
        last = player.move();
    }
    CHECK(last == Texts{"lvl 1 2", "sb 0 cs1 1", "f 1 !3G4G5G6G7G8G9G:G;G<G3H4H5H6H7H8H9H:H;H<H"});

    Seated peaceful;
    peaceful.hear(GameOffer{.is_classic = false}.text());
    CHECK_FALSE(has(peaceful.play(6), "sb 0 cs1 1"));
}

TEST_CASE("the TetriNET client takes the attacks that are meant for it") {
    Seated player({.team = "red"});
    player.hear("team 3 red");
    player.hear(GameOffer{}.text());
    for (const char* miss : {"sb 2 cs4 3", "sb 0 cs4 3", "sb 0 cs4 1"}) CHECK(player.hear(miss).empty());
    CHECK(player.hear("sb 0 cs2 2").size() == 1);
    CHECK(player.height() == 2);
    player.hear("sb 0 a 0");
    CHECK(player.height() == 3);
    player.hear("sb 1 c 3");
    CHECK(player.height() == 2);

    player.play(1);
    CHECK(player.bot.seats_seen == std::vector{0, 1});
    player.hear("endgame|playerwon 3");
    CHECK(player.client.scorecard().wins == 1);
}

TEST_CASE("each TetriNET special does its own work on the client's field") {
    const auto after = [](char special, const std::string& bottom) {
        Seated player;
        player.hear(GameOffer{}.text());
        player.hear("f 2 " + field_ending(bottom) + "|sb 1 s 2|f 2 " + field_ending("5"));
        REQUIRE(player.field() == field_ending(bottom));
        player.hear(std::string("sb 1 ") + special + " 2");
        return player.field();
    };
    const std::string rows =
        "300000000000"
        "0q0000000001";
    CHECK(after('a', rows).substr(228, 24) == rows);
    CHECK(after('c', rows) == field_ending("300000000000"));
    CHECK(after('n', rows) == field_ending(""));
    CHECK(after('s', rows) == field_ending("5"));
    CHECK(after('g', rows) == field_ending("3q0000000001"));
    CHECK(std::string("12345").find(after('b', rows)[253]) != std::string::npos);
    CHECK(after('o', rows) == field_ending(rows));
    CHECK(after('o', "o") == field_ending(""));

    std::string wall;
    for (int row = 0; row < 16; ++row) wall += "000111111000";
    const auto filled = [](const std::string& field) { return std::ranges::count(field, '1'); };
    CHECK(filled(after('q', wall)) == 96);
    CHECK(after('q', wall) != field_ending(wall));
    CHECK(filled(after('r', wall)) >= 86);
    CHECK(filled(after('r', wall)) < 96);
}

TEST_CASE("the TetriNET client collects specials and gives each kind") {
    const int kind = GENERATE(range(0, 9));
    const char letter = "acnrsbgqo"[kind];
    const int target = GENERATE(1, 3);
    Seated player;
    player.bot.use = SpecialUse::aim_at(target - 1);
    player.hear(GameOffer{}.text());
    // By a switch it gets two rows that its first piece completes, and a cell above them.
    player.hear("f 2 " +
                field_ending(std::string("4"
                                         "001111111111"
                                         "00111111111") +
                             letter) +
                "|sb 1 s 2");
    player.hear("f 3 " + field_ending("55"));
    const Texts sent = player.play(1);
    CHECK(sent.at(3) == "sb " + std::to_string(target) + " " + letter + " 1");

    // No echo comes, so what it does to itself, and its half of a switch, it must do at once.
    CHECK(sent.size() == (target == 1 || letter == 's' ? 5U : 4U));
    if (target == 3) CHECK(player.field() == field_ending(letter == 's' ? "55" : "4"));
    if (target == 1 && letter == 'n') CHECK(player.field() == field_ending(""));
    CHECK(full_text(player.client.room()[3].field) == field_ending("55"));
}

TEST_CASE("the TetriNET client follows the server's starting rows and its odds of specials") {
    Seated player;
    player.hear(GameOffer{.starting_rows = 5}.text());
    CHECK(player.height() == 5);
    player.hear("endgame|" + GameOffer{.specials_added = 1, .special = '7'}.text());
    player.play(6);
    CHECK(std::ranges::count(player.field(), 'g') == 2);
}

TEST_CASE("a TetriNET client that loses shows a full field, says so and plays no more") {
    Seated player;
    player.hear(GameOffer{}.text());
    for (int i = 0; i < 5; ++i) player.hear("sb 0 cs4 2");
    const Texts sent = player.hear("sb 0 cs4 2");
    REQUIRE(sent.size() == 2);
    CHECK(sent[0].size() == 4 + 264);
    CHECK(sent[0].find_first_not_of("12345", 4) == std::string::npos);
    CHECK(sent[1] == "playerlost 1");
    CHECK(player.hear("sb 1 a 2").empty());
    player.wait(2);
    CHECK_FALSE(player.client.question());
}

TEST_CASE("a move that a TetriNET attack overtook is thought over once, and then dropped on the new field") {
    Seated player;
    player.hear(GameOffer{}.text());
    player.wait(1);
    player.hear("sb 0 cs1 2");
    CHECK(player.move().empty());
    player.hear("f 2 " + field_ending("100000000000") + "|sb 1 s 2");
    player.move();
    CHECK(player.field() == field_ending("220000000000"
                                         "220000000000"
                                         "100000000000"));
}

TEST_CASE("a paused TetriNET client makes no move, stays in touch and blames nobody") {
    Seated player;
    player.hear(GameOffer{}.text());
    player.wait(1);
    const Client::Question overtaken = player.client.question().value();
    player.hear("pause 1");
    player.client.answer(overtaken.number, overtaken.situation.move_of(player.bot));
    for (int i = 0; i < 30; ++i) CHECK(player.wait(10) == Texts{"f 1 ", "f 1 "});
    CHECK_FALSE(player.client.question());
    player.hear("pause 0");
    CHECK(player.play(1) == Texts{"f 1 #3G4G3H4H"});
    CHECK_FALSE(has(player.wait(30), "startgame 0 1"));
}

TEST_CASE("the TetriNET client lifts a pause whose author may be gone") {
    Seated player({}, 2);
    player.hear(GameOffer{}.text() + "|pause 1");
    const bool has_left = GENERATE(true, false);
    if (has_left) player.hear("playerleave 1");
    CHECK_FALSE(has(player.wait(has_left ? 59 : 599), "pause 0 2"));
    CHECK(has(player.wait(1), "pause 0 2"));
}

TEST_CASE("only as operator does the TetriNET client start a game, and only with enough players") {
    Seated player({.auto_start = 4});
    CHECK(player.wait(10).empty());
    player.hear("playerjoin 4 p4");
    CHECK(player.wait(3) == Texts{"startgame 1 1"});
    player.hear(GameOffer{}.text() + "|endgame");
    CHECK(player.wait(3) == Texts{"startgame 1 1"});

    Seated second({.auto_start = 2}, 2);
    CHECK(second.wait(10).empty());
    second.hear("playerleave 1");
    CHECK(second.wait(1) == Texts{"startgame 1 2"});
}

TEST_CASE("as operator, the TetriNET client stops a game that cannot be fought out") {
    Seated player;
    player.hear(GameOffer{}.text());
    SECTION("its opponents have left, or lost without a word") {
        player.hear("playerleave 2");
        CHECK_FALSE(has(player.wait(10), "startgame 0 1"));
        player.hear("f 3 " + std::string(264, '1'));
    }
    SECTION("one is silent, and the other has lost") {
        for (int i = 0; i < 10; ++i) {
            player.hear("f 2 |f 3 " + field_ending(i % 2 == 0 ? "1" : "2"));
            CHECK_FALSE(has(player.wait(20), "startgame 0 1"));
        }
        player.hear("playerlost 3");
    }
    CHECK(has(player.wait(3), "startgame 0 1"));
    player.hear("endgame");
    CHECK(player.client.scorecard().stalled == 1);
    CHECK(player.client.scorecard().wins == 0);
}

TEST_CASE("the TetriNET client resigns a game that a frozen operator has stalled") {
    Seated player({.patience = 20}, 2);
    player.hear(GameOffer{}.text() + "|playerlost 3");
    CHECK_FALSE(has(player.wait(40), "playerlost 2"));
    CHECK(has(player.wait(3), "playerlost 2"));
    CHECK(player.notes.find("p1 is silent") != std::string::npos);
}

TEST_CASE("a TetriNET client that joins during a game watches it, and does not count it") {
    Seated player({.auto_start = 2, .games = 1});
    player.hear("ingame");
    CHECK(player.wait(20) == Texts{"gmsg <minolab> t"});
    CHECK_FALSE(player.client.question());
    player.hear("endgame|playerwon 2");
    CHECK(player.client.scorecard().games == 0);
    CHECK(has(player.wait(3), "startgame 1 1"));
}

TEST_CASE("after its last game the TetriNET client waits a moment to hear who won") {
    Seated player({.auto_start = 2, .games = 1});
    player.hear(GameOffer{}.text() + "|endgame");
    CHECK_FALSE(player.client.parting());
    const bool is_won = GENERATE(true, false);
    CHECK((is_won ? player.hear("playerwon 1") : player.wait(5)).empty());
    CHECK(player.client.parting().value().kind == Parting::Kind::Finished);
    CHECK(player.client.scorecard().wins == (is_won ? 1U : 0U));
}

TEST_CASE("the TetriNET client answers heartbeats, and leaves a server that answers nothing") {
    Seated player({.version = "9"});
    player.wait(1);
    CHECK(player.hear("||") == Texts{""});
    CHECK(player.hear("lvl 0 0") == Texts{"clientinfo minolab 9"});
    for (int second = 0; second < 89; ++second) player.client.pass(1);
    CHECK_FALSE(player.client.parting());
    player.client.pass(1);
    CHECK(player.client.parting().value().kind == Parting::Kind::ServerSilent);

    player.client.connect({127, 0, 0, 1});
    CHECK_FALSE(player.client.parting());
    player.wait(30);
    CHECK(player.client.parting().value().kind == Parting::Kind::ServerSilent);
}

TEST_CASE("an attack that crosses the end of its TetriNET game is dropped without a warning") {
    Seated player;
    player.hear(GameOffer{}.text() + "|endgame");
    CHECK(player.hear("sb 1 a 2").empty());
    CHECK(player.client.scorecard().bad_messages == 0);
}

TEST_CASE("the TetriNET client pads its messages for tetrinetx, which garbles what follows a short one") {
    Seated player;
    player.hear("pline 0 " + std::string(8, '\4') + "|" + GameOffer{}.text());
    CHECK(player.play(1) == Texts{std::string(243, ' ') + "f 1 #3G4G3H4H"});
    CHECK(player.hear("playernum 2") == Texts{"team 2 "});
}

TEST_CASE("a bad TetriNET message earns a warning and changes nothing") {
    Seated player;
    const std::string message =
        GENERATE(as<std::string>{}, "endgame", "pause 1", "sb 1 a 2", "playerwon 1", "playerleave 1", "f 2 \"3H\"?H",
                 "playerjoin 9 \x1B[2J", "pline 2 " + std::string(100'000, 'x'));
    CHECK(player.hear(message).empty());
    CHECK(player.client.scorecard().bad_messages == 1);
    CHECK(player.notes.find("warning: ignored") != std::string::npos);
    CHECK(player.notes.find('\x1B') == std::string::npos);
    CHECK(player.client.room().size() == 3);
    CHECK(player.client.room()[2].field == empty_field());
    player.hear(GameOffer{}.text());
    CHECK(player.play(1) == Texts{"f 1 #3G4G3H4H"});
}

TEST_CASE("the TetriNET client holds nobody up in a game whose settings it cannot read") {
    Seated player;
    CHECK(has(player.hear("newgame 0 1"), "playerlost 1"));
    player.hear("endgame");
    CHECK(player.client.scorecard().bad_messages == 1);
    CHECK(player.client.scorecard().games == 0);
}

}  // namespace
}  // namespace minolab::tetrinet
