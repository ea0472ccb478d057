// The arena command, with built-in bots and with mock outside bots that each misbehave in one way.
#include <fmt/format.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

const std::string kQuickArena = "arena --bot dellacherie --bot dt10 --moves drop ";

bool holds_text(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("one command gives Elo against depth, and its report draws that and the cross table") {
    Sandbox box;
    const nlohmann::json result = box.result(
        "arena --bot dt10 --moves drop --depths 1..2 --bot ai1 --rules blockbattle --games 120 --report a.html");
    const nlohmann::json& players = result["players"];
    REQUIRE(players.size() == 4);
    CHECK(players[1]["name"] == "dt10@depth=2");
    CHECK(players[1]["elo"] > players[0]["elo"]);
    CHECK(result["pairings"].size() == 6);
    for (const nlohmann::json& player : players) {
        CHECK(player["wins"].get<int>() + player["losses"].get<int>() + player["draws"].get<int>() == 60);
    }
    for (const char* part : {"Elo against depth", "Cross table", "class=\"replay\""})
        CHECK(holds_text(box.read("a.html"), part));
    CHECK(box.result(kQuickArena + "--bot bcts --bot dt20 --schedule gauntlet --games 12")["pairings"].size() == 3);
}

TEST_CASE("the terminal ranks the bots and names the leader, while the JSON keeps the order given") {
    Sandbox box;
    const std::string text = box.run(
                                    "minolab arena --rules blockbattle --moves drop --bot dummy --bot dt10 --bot "
                                    "dt10@depth=2 --games 180 --out r.json")
                                 .out;
    const nlohmann::json result = nlohmann::json::parse(box.read("r.json"));
    const nlohmann::json& players = result["players"];
    CHECK(players[0]["name"] == "dummy@depth=1");
    CHECK((result["lead"]["first"] == 2 && result["lead"]["second"] == 1));
    const double gap = players[2]["elo"].get<double>() - players[1]["elo"].get<double>();
    CHECK(result["lead"]["elo"].get<double>() == Approx(gap));
    INFO(text);
    for (const char* part : {"\n1  dt10@depth=2 ", "\n2  dt10@depth=1 ", "\n3  dummy", "That is beyond the noise."})
        CHECK(holds_text(text, part));
    CHECK(holds_text(text, fmt::format("dt10@depth=2 leads dt10@depth=1 by {} Elo (95% interval +", std::lround(gap))));
}

TEST_CASE("identical bots split every pair, under each versus rule set") {
    Sandbox box;
    for (const char* rules : {"blockbattle", "guideline --solid-row-every 5", "tetrinet --size 12x10"}) {
        const nlohmann::json result =
            box.result(fmt::format("arena --bot bcts --bot bcts --games 20 --rules {}", rules));
        CHECK(result["pairings"][0]["sets"].dump() == "[0,0,10,0,0]");
        CHECK(result["players"][0]["wins"] > 0);
        CHECK(result["players"][0]["interval"].dump() == "[null,null]");
    }
}

TEST_CASE("an arena gives the same result on any ISA and thread count, in one run or several", "[long]") {
    for (const std::string& command :
         {kQuickArena + "--depth 2 --sprt 0,100",
          std::string(
              "arena --rules tetrinet --size 12x10 --players 3 --bot ai1 --bot ai2 --bot ai3 --bot ai4 --games 48")}) {
        Sandbox box;
        const nlohmann::json whole = without_timings(box.result(command + " --threads 3 --out whole.json"));
        CHECK(box.result("rerun whole.json --threads 1 --isa scalar")["matches"] == true);
        for (const char* time : {"1ms", "5ms", "20ms"})
            box.result(fmt::format("{} --checkpoint run.ckpt --time {} --isa scalar", command, time));
        CHECK(without_timings(box.result(command + " --checkpoint run.ckpt")) == whole);
#ifdef MINOLAB_MPIEXEC
        CHECK(without_timings(
                  box.run(fmt::format("'{}' -n 3 minolab {} --threads 1 --json", MINOLAB_MPIEXEC, command)).json()) ==
              whole);
#endif
    }
}

TEST_CASE("an SPRT stops at its verdict, or undecided when its games run out", "[long]") {
    Sandbox box;
    CHECK(box.result("arena --bot dt10@depth=2 --bot dt10 --moves drop --sprt 0,50")["sprt"]["verdict"] == "H1");
    CHECK(box.result("arena --bot dt10 --bot dt10@depth=2 --moves drop --sprt 0,50")["sprt"]["verdict"] == "H0");
    const nlohmann::json even = box.result("arena --bot dt10 --bot dt10 --sprt=-5,5 --max-pieces 1");
    CHECK((even["sprt"]["verdict"] == "undecided" && even["games"] == 100'000 && even["capped"] == 100'000));
}

TEST_CASE("no games, or all wins, give no rating and an open interval") {
    Sandbox box;
    const nlohmann::json none = box.result(kQuickArena + "--bot bcts --games 0 --report none.html")["players"][0];
    CHECK((none["elo"].is_null() && none["interval"].dump() == "[null,null]"));
    box.write("bad.toml", "[weights]\nholes = 1\n");
    const nlohmann::json swept =
        box.result("arena --bot dt10 --bot bad.toml --games 20 --report all.html")["players"][0];
    CHECK(
        (swept["wins"] == 20 && swept["elo"].is_null() && swept["interval"][0] > 0 && swept["interval"][1].is_null()));
}

TEST_CASE("any game can be recorded, whether or not the run played it") {
    Sandbox box;
    const std::string command = "arena --rules tetrinet --size 12x10 --bot ai2 --bot ai3 --record-games 2,7 ";
    const nlohmann::json listed = box.result(command + "--games 8 --record played.json")["results"][6];
    box.result(command + "--games 0 --record apart.json");
    const nlohmann::json record = nlohmann::json::parse(box.read("played.json"))["record"];
    CHECK(record == nlohmann::json::parse(box.read("apart.json"))["record"]);
    CHECK(record["games"][1]["rounds"] == listed["rounds"]);
    CHECK(box.run("minolab report played.json --out played.html").status == 0);
    CHECK(holds_text(box.read("played.html"), "Game 7"));
}

TEST_CASE("an arena that cannot be played is refused with the remedy") {
    Sandbox box;
    box.check_refused("arena --bot dt10", {"--bot"});
    box.check_refused(kQuickArena + "--players 3", {"3 players"});
    box.check_refused(kQuickArena + "--players 7", {"--players"});
    box.check_refused(kQuickArena + "--bot bcts --sprt 0,5", {"two"});
    box.check_refused(kQuickArena + "--sprt 5,0", {"--sprt", "below"});
    box.check_refused(kQuickArena + "--seed 1 --seed 2", {"--seed"});
    box.check_refused(kQuickArena + "--bot tbp:", {"command"});
    box.check_refused(kQuickArena + "--bot tbp:true --rules tetrinet", {"10 columns"});
}

/// It notes its process and one that it starts, greets, and does `on_suggest` when it is asked. With O pieces alone,
/// the function `answer` gives an illegal move and then a legal one.
std::string mock_bot(const std::string& on_suggest) {
    return R"(sleep 300 > /dev/null 2>&1 & printf '%s\n' $! $$ >> pids
x=0
place() { printf '{"location":{"type":"O","orientation":"north","x":%s,"y":%s},"spin":"none"}' "$1" "$2"; }
answer() { echo "not json"; echo '{"type":"chatter"}'; echo "{\"type\":\"suggestion\",\"moves\":[$(place 4 9),$(place $x 0)]}"; }
echo '{"type":"info","name":"mock"}'
while read -r line; do
  printf '%s\n' "$line" | cut -d '"' -f 4 >> heard
  case $line in
    *'"rules"'*) echo '{"type":"ready"}' ;;
    *'"play"'*) x=$(((x + 2) % 10)) ;;
    *'"suggest"'*) )" +
           on_suggest + R"( ;;
  esac
done
)";
}

const std::string kMockArena =
    "arena --bot 'tbp:sh mock.sh' --bot dt10 --randomiser weighted --piece-odds ITZSJL=0 --tbp-move-time 1ms ";

/// A killed process may stay a zombie for a moment, or for good where nothing adopts orphans.
void check_all_have_ended(const Sandbox& box) {
    std::ifstream pids(box.path("pids"));
    int count = 0;
    for (std::string pid; pids >> pid; ++count) {
        const auto is_running = [&] { return std::ifstream("/proc/" + pid + "/cmdline").peek() != EOF; };
        for (int tries = 0; tries < 1000 && is_running(); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        CHECK_FALSE(is_running());
    }
    CHECK(count > 0);
}

TEST_CASE("an outside bot hears the protocol in order, and its first legal move is played") {
    Sandbox box;
    box.write("mock.sh", mock_bot("answer"));
    const nlohmann::json result = box.result(kMockArena + "--games 2 --max-pieces 2 --threads 1 --record r.json");
    CHECK((result["players"][0]["draws"] == 2 && result["repeatable"] == false));
    const std::string game = "start\nsuggest\nplay\nnew_piece\nsuggest\nplay\nstop\n";
    CHECK(box.read("heard") == "rules\n" + game + game + "quit\n");
    CHECK(nlohmann::json::parse(box.read("r.json"))["record"]["games"][0]["seats"][0]["board"] ==
          "####....../####......");
    check_all_have_ended(box);
}

TEST_CASE("an outside bot is told its move by the name that it gave") {
    Sandbox box;
    const std::string location = R"({"type":"O","orientation":"west","x":1,"y":0})";
    box.write("mock.sh", mock_bot(R"(echo '{"type":"suggestion","moves":[{"spin":"full","location":)" + location +
                                  R"(}]}'; read -r line; echo "$line" > played)"));
    CHECK(box.result(kMockArena + "--games 2 --max-pieces 1 --threads 1")["players"][0]["draws"] == 2);
    CHECK(nlohmann::json::parse(box.read("played"))["move"] ==
          nlohmann::json{{"location", nlohmann::json::parse(location)}, {"spin", "none"}});
}

TEST_CASE("an outside bot plays guideline rules, and others that it cannot be told only if the user insists") {
    Sandbox box;
    box.write("mock.sh", mock_bot("answer"));
    const std::string arena = "arena --bot mino-versus --bot 'tbp:sh mock.sh' --games 0 ";
    CHECK(box.result(arena)["config"]["rules"]["name"] == "guideline");
    for (const auto& [options, words] : {std::pair{"--rules blockbattle", "SRS"},
                                         {"--hold off", "no hold"},
                                         {"--solid-row-every 15", "solid rows"},
                                         {"--size 10x20", "20 rows"}}) {
        box.check_refused(arena + options, {words, "--tbp-any-rules"});
        const Finished insisted = box.run("minolab " + arena + options + " --tbp-any-rules");
        CHECK((insisted.status == 0 && holds_text(insisted.err, words)));
    }
}

TEST_CASE("a command that does not start as a bot is refused before any game") {
    Sandbox box;
    box.write("picky.sh", R"(echo '{"type":"info"}'; read -r line; echo '{"type":"error"}'; read -r line)");
    for (const auto& [command, words] : {std::pair{"./no-such-bot", "not found"},
                                         {"true", "has ended"},
                                         {"yes", "far more"},
                                         {"sh picky.sh", "the rules"}}) {
        box.check_refused(fmt::format("arena --bot dt20 --bot 'tbp:{}' --sprt 0,10", command), {command, words});
    }
}

TEST_CASE("a verdict that rests on forfeits says so") {
    Sandbox box;
    box.write("mock.sh", mock_bot("exit"));
    const std::string text = box.run("minolab " + kMockArena + "--sprt=-300,0 --out r.json --report r.html").out;
    const nlohmann::json result = nlohmann::json::parse(box.read("r.json"));
    CHECK((result["sprt"]["verdict"] == "H0" && result["sprt"]["forfeits"] == result["games"]));
    CHECK(holds_text(text, fmt::format("rests on {} forfeits", result["games"].dump())));
    CHECK(holds_text(box.read("r.html"), "rests on forfeits"));
    CHECK_FALSE(holds_text(box.run("minolab " + kQuickArena + "--sprt 0,10 --games 2").out, "forfeit"));
}

#ifdef MINOLAB_MPIEXEC
TEST_CASE("an outside bot does not take itself for a rank of the arena's job", "[mpi]") {
    Sandbox box;
    const Finished finished =
        box.run(fmt::format("'{}' -n 2 minolab arena --bot dt20 --bot 'tbp:minolab tbp --depth 1' --games 4 "
                            "--max-pieces 5 --threads 1 --tbp-timeout 1m --json",
                            MINOLAB_MPIEXEC));
    REQUIRE(finished.status == 0);
    CHECK(finished.json()["players"][1]["pieces"] == 4 * 5);
}
#endif

TEST_CASE("an outside bot that misbehaves forfeits each game with the reason, and leaves no process") {
    const std::vector<std::array<std::string, 3>> faults = {
        {"kill -s KILL $$", "crashed", "20s"},
        {"trap '' TERM; sleep 300", "silent", "200ms"},
        {"yes >&2", "silent", "200ms"},
        {"yes", "flooded", "20s"},
        {"yes | tr -d '\\n'", "flooded", "20s"},
        {R"(echo "{\"type\":\"suggestion\",\"moves\":[$(place 4 9),7]}")", "illegal move", "20s"},
        {R"(echo '{"type":"suggestion"}')", "illegal move", "20s"}};
    for (const auto& [fault, reason, timeout] : faults) {
        INFO(fault);
        Sandbox box;
        box.write("mock.sh", mock_bot(fault));
        const nlohmann::json result = box.result(fmt::format("{} --games 2 --tbp-timeout {}", kMockArena, timeout));
        CHECK(result["players"][1]["wins"] == 2);
        CHECK(result["players"][0]["ended_by"] == nlohmann::json{{reason, 2}});
        CHECK(result["forfeits"][1]["reason"] == reason);
        check_all_have_ended(box);
    }
}

TEST_CASE("no outside bot outlives an arena that is interrupted or killed") {
    for (const int signal : {SIGINT, SIGKILL}) {
        Sandbox box;
        box.write("mock.sh", mock_bot("while :; do date +%N > asked; sleep 0.05; done"));
        Sandbox::Process process = box.start("minolab " + kMockArena + "--tbp-timeout 5m");
        box.wait_for_change("asked");
        CHECK(process.stop_with(signal).status == 128 + signal);
        check_all_have_ended(box);
    }
}

TEST_CASE("rerun starts a command from a file only when it is allowed to") {
    Sandbox box;
    nlohmann::json saved = box.result("arena --bot 'tbp:touch started; minolab tbp' --bot dt10 --games 0");
    REQUIRE(std::filesystem::remove(box.path("started")));
    for (const bool repeatable : {false, true}) {
        saved["repeatable"] = repeatable;
        box.write("saved.json", saved.dump());
        box.check_refused("rerun saved.json", {"touch started", "--allow-commands"});
        CHECK_FALSE(std::filesystem::exists(box.path("started")));
    }
    box.run("minolab rerun saved.json --allow-commands");
    CHECK(std::filesystem::exists(box.path("started")));
}

}  // namespace
}  // namespace minolab::test
