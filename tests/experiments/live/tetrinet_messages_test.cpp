#include "experiments/live/tetrinet/messages.hpp"
#include "search/base/error.hpp"
#include "support/catch.hpp"
#include "support/tetrinet.hpp"

namespace minolab::tetrinet {
namespace {

Tiles updated(Tiles field, const std::string& message) {
    const auto update = std::get<FieldUpdate>(parse_message(message));
    for (const auto& [cell, tile] : update.cells) field.at(cell) = tile;
    return field;
}

TEST_CASE("a TetriNET login is scrambled with the server's address") {
    // The first three were accepted or decoded by real servers; the last is from a published capture.
    const Address loopback = {127, 0, 0, 1};
    CHECK(scrambled("tetrisstart minolab 1.13", loopback) == "00429F23A03C973C85D07BD8CD0D4E8BCF0A538297FE157191");
    CHECK(scrambled("tetrisstart ann 1.13", loopback) == "00429F23A03C973C85D07BD8CD19BF190C0B01050D");
    CHECK(scrambled("tetrisstart bot 1.13", {192, 168, 1, 10}, 0x80) == "80C51CA422BE034181D77FC2D50C4EF7296DAFD53C");
    CHECK(scrambled("tetrisstart DieterDH 1.13", loopback, 0x2D) ==
          "2D97C40EB529A42F96C10CB7E211429030A32E45B8EE187197FC");
}

TEST_CASE("TetriNET fields are read and written as tetrinetx decodes them") {
    const auto [update, bottom] = GENERATE(table<std::string, std::string>({{"\"3H4H5H6H", "111100000000"},
                                                                            {"'4H", "0a0000000000"},
                                                                            {"#=G>G=H/>H",
                                                                             "22"
                                                                             "00000000002o"},
                                                                            {"", ""}}));
    const Tiles field = updated(empty_field(), "f 1 " + update);
    CHECK(full_text(field) == test::field_ending(bottom));
    CHECK(update_text(empty_field(), field) == update);
    CHECK(updated(empty_field(), "f 1 " + test::field_ending(bottom)) == field);
}

TEST_CASE("a TetriNET update keeps the cells that it does not name, and is sent in full when that is shorter") {
    const Tiles before = updated(empty_field(), "f 1 \"3H4H5H6H");
    const Tiles after = updated(before, "f 1 !3H'4H");
    CHECK(full_text(after) == test::field_ending("0a1100000000"));
    CHECK(update_text(before, after) == "!3H'4H");
    CHECK(after.at({1, 0}).special() == Special::AddLine);

    const std::string half = test::field_ending(std::string(132, '3'));
    CHECK(update_text(empty_field(), updated(empty_field(), "f 1 " + half)) == half);
}

TEST_CASE("a TetriNET game's settings are read in either spelling, with extra fields ignored") {
    const std::string name = GENERATE("newgame", "*******");
    const auto game =
        std::get<NewGame>(parse_message(name + " 3 5 7 2 4 6 9 7654321765432765437654765767 9915 1 0 2A"));
    CHECK(std::array{game.starting_rows, game.starting_level, game.lines_per_level, game.level_step} ==
          std::array{3, 5, 7, 2});
    CHECK(game.specials == SpecialRules{4, 6, 9, {1, 0, 0, 0, 1, 0, 0, 0, 2}});
    CHECK_FALSE(game.is_classic);
    for (std::uint32_t digit = 1;
         const Piece piece : {Piece::I, Piece::O, Piece::J, Piece::L, Piece::Z, Piece::S, Piece::T})
        CHECK(game.odds[piece] == digit++);
}

TEST_CASE("malformed TetriNET messages are refused, and unknown ones are not") {
    for (const char* message :
         {"playernum", "playernum 0", "playernum 7", "playerlost 1x", "team -1 red", "pause 2",
          "playerwon 99999999999999999999", "f 2 123", "f 2 \"3", "f 2 \"?H", "f 2 \"3I", "f 2 \"3\x80", "sb 1 x 2",
          "sb 1 ac 2", "sb 1 cs3 2", "sb 1  2", "sb 1 a", "sb 1 s 0"}) {
        INFO(message);
        CHECK_THROWS_AS(parse_message(message), InputError);
    }
    CHECK_THROWS_AS(parse_message("f 2 " + test::field_ending("x")), InputError);
    for (const char* message : {"newgame", "newgame 0 1 2 1 1 1 18 8 1 1 1", "newgame -1 1 2 1 1 1 18 1 1 1 1"})
        CHECK(std::holds_alternative<UnplayableGame>(parse_message(message)));
    for (const char* message : {"winlist pann;3", "lvl 2 7", "speclist #room", " "})
        CHECK(std::holds_alternative<Unknown>(parse_message(message)));
}

TEST_CASE("text from a TetriNET server becomes UTF-8 without control characters") {
    CHECK(readable("\x02"
                   "bold\x1F\r\n\x7F") == "bold");
    CHECK(readable("\x1B[2J\x9B[2J\xC2\x9B[2J") == "[2J[2J[2J");
    CHECK(readable("J\xF6rg") == "Jörg");
    CHECK(readable("Jörg") == "Jörg");
    CHECK(readable("a\xE2\x80\xAE"
                   "b") == "ab");
}

}  // namespace
}  // namespace minolab::tetrinet
