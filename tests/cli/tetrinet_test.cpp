// The real program against a mock server. tests/checks/tetrinet.sh has it play on real ones.
#include "support/tetrinet.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "experiments/system/line_reader.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test {
namespace {

/// Holds a free port of the loopback address, which refuses connections until it is opened.
class MockTetrinet {
public:
    MockTetrinet() {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof address;
        REQUIRE(bind(listener_, reinterpret_cast<sockaddr*>(&address), size) == 0);
        REQUIRE(getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
        port_ = ntohs(address.sin_port);
    }
    ~MockTetrinet() {
        hang_up();
        close(listener_);
    }
    MockTetrinet(const MockTetrinet&) = delete;
    MockTetrinet& operator=(const MockTetrinet&) = delete;

    std::string arguments(const std::string& options) const {
        return "tetrinet --port " + std::to_string(port_) + " " + options;
    }

    Sandbox::Process start(Sandbox& sandbox, const std::string& options) const {
        REQUIRE(listen(listener_, 1) == 0);
        return sandbox.start("minolab " + arguments(options));
    }

    /// Returns the login.
    std::string accept_client() {
        wait_for(listener_);
        client_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
        reader_ = LineReader(kLongest, '\xFF');
        return await("");
    }

    void seat_client() {
        accept_client();
        say("playernum 1|playerjoin 2 bob");
        REQUIRE(await("") == "team 1 ");
    }

    void say(const std::string& messages) const {
        const std::string bytes = on_the_wire(messages + "|");
        REQUIRE(send(client_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
    }

    /// The next message that begins so.
    std::string await(const std::string& start) {
        while (true) {
            while (const std::optional<LineReader::Line> line = reader_.take()) {
                if (line->text.starts_with(start)) return line->text;
            }
            wait_for(client_);
            if (!reader_.read_from(client_)) FAIL("the client left without sending " << start);
        }
    }

    /// The client says that it is leaving, and waits for the server to close.
    Finished see_off(Sandbox::Process& client) {
        do {
            wait_for(client_);
        } while (reader_.read_from(client_));
        hang_up();
        return client.wait();
    }

    void hang_up() {
        if (client_ >= 0) close(std::exchange(client_, -1));
    }

private:
    static constexpr std::size_t kLongest = 511;

    static void wait_for(int descriptor) {
        pollfd wanted{descriptor, POLLIN, 0};
        if (poll(&wanted, 1, 60'000) != 1) FAIL("the client has gone quiet");
    }

    int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int client_ = -1;
    int port_ = 0;
    LineReader reader_{kLongest, '\xFF'};
};

bool told(const Finished& finished, const std::string& words) { return finished.err.find(words) != std::string::npos; }

TEST_CASE("tetrinet starts and plays game after game, with rows and specials, on one thread") {
    Sandbox sandbox;
    MockTetrinet server;
    auto client =
        server.start(sandbox, "--nick ann --auto-start 2 --games 2 --pace 1ms --threads 1 --json --out r.json");
    CHECK(server.accept_client() == "00429F23A03C973C85D07BD8CD19BF190C0B01050D");
    server.say("winlist|playernum 1|playerjoin 2 bob");
    CHECK(server.await("") == "team 1 ");
    CHECK(server.await("") == "startgame 1 1");
    server.say(GameOffer{.specials_added = 1}.text());
    CHECK(server.await("sb 0") == "sb 0 cs1 1");
    CHECK(server.await("sb 2") == "sb 2 a 1");
    server.say("playerlost 2|endgame|playerwon 1");

    server.await("startgame 1 1");
    server.say(GameOffer{}.text() + "|sb 0 cs4 2|sb 0 cs4 2|sb 0 cs4 2|sb 0 cs4 2|sb 0 cs4 2|sb 0 cs4 2");
    server.await("playerlost 1");
    server.say("endgame|playerwon 2");
    const Finished finished = server.see_off(client);
    REQUIRE(finished.status == 0);
    const nlohmann::json result = finished.json();
    CHECK(result["games"] == 2);
    CHECK(result["wins"] == 1);
    CHECK(result["rows_received"] == 24);
    CHECK(result["repeatable"] == false);
    sandbox.check_refused("rerun r.json", {"played live"});
}

TEST_CASE("tetrinet plays any bot by TetriNET's rules") {
    const std::string bot = GENERATE("ai3", "heuristic", "kubisme --nodes 2000", "dt20 --depth 3", "dummy");
    INFO(bot);
    Sandbox sandbox;
    MockTetrinet server;
    auto client = server.start(sandbox, "--games 1 --pace 1ms --bot " + bot);
    server.seat_client();
    server.say(GameOffer{}.text());
    server.await(bot == "dummy" ? "playerlost 1" : "f 1 #");
    server.say("endgame|playerwon 2");
    const Finished finished = server.see_off(client);
    CHECK(finished.status == 0);
    CHECK(finished.out.find("tetrinet 12x22") != std::string::npos);
}

TEST_CASE("tetrinet serves the connection while its bot thinks, and stops that search with the game") {
    Sandbox sandbox;
    MockTetrinet server;
    auto client = server.start(sandbox, "--games 1 --pace 1ms --exact --move-time 1h --threads 1 --json");
    server.seat_client();
    server.say(GameOffer{}.text());
    server.await("f 1 0");
    // The piece is due long before the server can have had this many answers.
    for (int i = 0; i < 20; ++i) {
        usleep(2000);
        server.say("sb 1 n 2");
        CHECK(server.await("") == "f 1 ");
    }
    server.say("endgame|playerwon 2");
    CHECK(server.see_off(client).json()["pieces"] == 0);
}

TEST_CASE("tetrinet reconnects with back-off, until it is interrupted") {
    Sandbox sandbox;
    MockTetrinet server;
    auto client = server.start(sandbox, "--json");
    server.seat_client();
    server.say(GameOffer{}.text());
    server.await("f 1 0");
    server.hang_up();
    server.accept_client();
    server.say("noconnecting Nickname already exists on server!");
    server.hang_up();
    server.seat_client();
    const Finished finished = client.stop_with(SIGINT);
    INFO(finished.err);
    CHECK(finished.status == 130);
    CHECK(told(finished, "trying again in 500 ms"));
    CHECK(told(finished, "exists on server!; trying again in 1"));
    CHECK(finished.json()["connections"] == 2);
    CHECK(finished.json()["cut_off"] == 1);
}

TEST_CASE("tetrinet says why it cannot play, and exits with 1") {
    Sandbox sandbox;
    MockTetrinet server;
    Finished finished;
    SECTION("nothing listens") {
        finished = sandbox.run("minolab " + server.arguments("--retry-for 100ms"));
        CHECK(told(finished, "Connection refused\ncheck --host"));
    }
    SECTION("the first login is refused") {
        auto client = server.start(sandbox, "");
        server.accept_client();
        server.say("noconnecting \x02Too many players");
        finished = client.wait();
        CHECK(told(finished, "refused the login: Too many players"));
    }
    SECTION("it is kicked") {
        auto client = server.start(sandbox, "--json");
        server.seat_client();
        server.say("kick 2|kick 1");
        finished = client.wait();
        CHECK(told(finished, "kicked"));
        CHECK(finished.json()["games"] == 0);
    }
    CHECK(finished.status == 1);
}

TEST_CASE("tetrinet plays on through bad messages, and shows no control character") {
    Sandbox sandbox;
    MockTetrinet server;
    auto client = server.start(sandbox, "--games 1 --json");
    server.accept_client();
    server.say("endgame|playernum 1|playerjoin 2 \x1B]0;eve\x07|pline 2 \x02hel\nlo\x9B|novelty 1|f 2 ?");
    server.say(std::string(20'000'000, 'x'));  // NOLINT(bugprone-string-constructor): it is meant to be huge
    server.say(GameOffer{}.text() + "|endgame|playerwon 1");
    const Finished finished = server.see_off(client);
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    CHECK(finished.json()["wins"] == 1);
    CHECK(finished.json()["bad_messages"] == 3);
    CHECK(told(finished, "<]0;eve> hello\n"));
    CHECK(std::ranges::all_of(finished.err, [](char byte) { return byte == '\n' || (byte >= ' ' && byte <= '~'); }));
}

TEST_CASE("tetrinet refuses options that no server would take") {
    Sandbox sandbox;
    const MockTetrinet server;
    sandbox.check_refused(server.arguments("--nick 'a b'"), {"--nick", "spaces"});
    sandbox.check_refused(server.arguments("--nick " + std::string(31, 'a')), {"--nick", "30"});
    sandbox.check_refused(server.arguments("--nick Server"), {"--nick"});
    sandbox.check_refused(server.arguments("--auto-start 7"), {"--auto-start", "6"});
    sandbox.check_refused(server.arguments("--size 10x20"), {"12x22"});
    sandbox.check_refused(server.arguments("--hold on"), {"no hold"});
    sandbox.check_refused(server.arguments("--preview 2"), {"one preview"});
}

}  // namespace
}  // namespace minolab::test
