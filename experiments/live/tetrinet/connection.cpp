#include "experiments/live/tetrinet/connection.hpp"

#include <fmt/format.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cmath>
#include <future>

#include "experiments/io/numbers.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"

namespace minolab::tetrinet {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

// In seconds.
constexpr double kTick = 0.1;
/// A longer gap means that this process was stopped, which must not make the others look silent.
constexpr double kLongestTick = 1;
constexpr double kTimeToConnect = 15;
constexpr double kTimeToLeave = 1;
constexpr double kFirstRetryTime = 3;
constexpr double kFirstBackOff = 0.5;
constexpr double kLongestBackOff = 30;

constexpr std::size_t kMostUnsentBytes = 1 << 20;

/// All but `think` runs on the network's thread.
class Connection {
public:
    Connection(Client& client, const Bot& bot, CancelFlag& cancel, const ConnectionOptions& options)
        : client_(client), bot_(bot), cancel_(cancel), options_(options) {}

    std::optional<std::string> run() {
        const auto waits_for_questions = asio::make_work_guard(thoughts_);
        std::future<void> network = std::async(std::launch::async, [this] {
            serve(network_, [this] {
                dial();
                tick();
            });
        });
        serve(thoughts_, [] {});
        network.get();
        return failure_;
    }

private:
    enum class Link : std::uint8_t { Waiting, Dialling, Open, Leaving };

    /// However one thread ends, the other ends too.
    template <class Start>
    void serve(asio::io_context& context, Start start) {
        try {
            start();
            context.run();
        } catch (...) {
            stop();
            throw;
        }
    }

    void stop() {
        is_stopped_ = true;
        cancel_ = true;
        network_.stop();
        thoughts_.stop();
    }

    /// Lets the server close first: tetrinet-server dies of SIGPIPE if it writes to a player who has gone.
    void leave() {
        if (link_ != Link::Open) return stop();
        link_ = Link::Leaving;
        link_deadline_ = seconds_from_now(kTimeToLeave);
        cancel_ = true;
        client_.disconnect();
        ErrorCode ignored;
        socket_.shutdown(tcp::socket::shutdown_send, ignored);
    }

    /// A handler that does nothing once its link is closed, and closes the link on an error.
    template <class Result>
    auto on_this_link(void (Connection::*handler)(const Result&)) {
        return [this, handler, link = links_](const ErrorCode& error, const Result& result) {
            if (link != links_) return;
            if (error) return drop(error == asio::error::eof ? "the server closed the connection" : error.message());
            (this->*handler)(result);
        };
    }

    void dial() {
        link_ = Link::Dialling;
        link_deadline_ = seconds_from_now(kTimeToConnect);
        // IPv4 alone, since the login is scrambled with such an address.
        resolver_.async_resolve(tcp::v4(), options_.host, std::to_string(options_.port), tcp::resolver::numeric_service,
                                on_this_link(&Connection::on_resolved));
    }

    void on_resolved(const tcp::resolver::results_type& addresses) {
        asio::async_connect(socket_, addresses, on_this_link(&Connection::on_connected));
    }

    void on_connected(const tcp::endpoint& server) {
        ErrorCode ignored;
        socket_.set_option(tcp::no_delay(true), ignored);
        link_ = Link::Open;
        opened_at_ = Clock::now();
        scorecard_at_opening_ = client_.scorecard();
        client_.connect(server.address().to_v4().to_bytes());
        read();
        flush();
    }

    void read() { socket_.async_read_some(asio::buffer(incoming_), on_this_link(&Connection::on_read)); }

    void on_read(const std::size_t& count) {
        catch_up();
        client_.receive({incoming_.data(), count});
        read();
        flush();
    }

    void write() {
        if (!sending_.empty() || unsent_.empty()) return;
        sending_.swap(unsent_);
        socket_.async_write_some(asio::buffer(sending_), on_this_link(&Connection::on_written));
    }

    void on_written(const std::size_t& count) {
        unsent_.insert(0, std::exchange(sending_, {}), count);
        write();
    }

    void drop(const std::string& reason) {
        if (link_ == Link::Leaving) return stop();
        const Scorecard& scorecard = client_.scorecard();
        if (link_ == Link::Open && scorecard.connections > scorecard_at_opening_.connections) {
            offline_since_ = Clock::now();
            // A server that lets the client in only to throw it out again is not tried any faster for that.
            if (scorecard.games > scorecard_at_opening_.games || seconds_since(opened_at_) > kLongestBackOff)
                back_off_ = kFirstBackOff;
        }
        ++links_;
        link_ = Link::Waiting;
        ErrorCode ignored;
        resolver_.cancel();
        socket_.close(ignored);
        unsent_.clear();
        sending_.clear();
        client_.disconnect();
        pass_question();
        if (client_.parting() && client_.parting()->kind == Parting::Kind::Finished) return stop();

        const double allowed = options_.retry_seconds.value_or(scorecard.connections == 0 ? kFirstRetryTime : HUGE_VAL);
        const double left = allowed - seconds_since(offline_since_);
        if (left <= 0) return fail(reason);
        const double wait = std::min(back_off_, left);
        tell(fmt::format("{}: {}; trying again in {}", place(), reason, brief_time(wait)));
        link_deadline_ = seconds_from_now(wait);
        back_off_ = std::min(2 * back_off_, kLongestBackOff);
    }

    void fail(const std::string& reason) {
        failure_ = fmt::format("{}: {}", place(), reason);
        leave();
    }

    std::string place() const { return fmt::format("{}:{}", options_.host, options_.port); }

    void catch_up() {
        const Clock::time_point last = std::exchange(clock_, Clock::now());
        client_.pass(std::min(std::chrono::duration<double>(clock_ - last).count(), kLongestTick));
    }

    void tick() {
        const bool is_time_up = options_.seconds && seconds_since(started_) >= *options_.seconds;
        if (link_ != Link::Leaving && (is_time_up || was_interrupted())) {
            leave();
        } else if (link_ != Link::Open && Clock::now() >= link_deadline_) {
            link_ == Link::Waiting ? dial() : drop("no answer");
        }
        catch_up();
        flush();
        wake_in(std::min(client_.seconds_to_next_piece().value_or(kTick), kTick));
    }

    void wake_in(double seconds) {
        timer_.expires_at(seconds_from_now(seconds));
        timer_.async_wait([this](const ErrorCode& error) {
            if (!error) tick();
        });
    }

    /// Does all that the client has asked for.
    void flush() {
        const Client::Output output = client_.take_output();
        for (const std::string& note : output.notes) tell(note);
        if (link_ != Link::Open) return;
        for (const std::string& message : output.messages) unsent_ += message + kEndOfMessage;
        write();
        pass_question();
        if (const std::optional<Parting> parting = client_.parting()) return part(*parting);
        if (unsent_.size() > kMostUnsentBytes) return drop("the server does not read what it is sent");
        const std::optional<double> due = client_.seconds_to_next_piece();
        if (due && seconds_from_now(*due) < timer_.expiry()) wake_in(*due);
    }

    void part(const Parting& parting) {
        if (parting.kind == Parting::Kind::Finished) return leave();
        // After a lost connection a refusal may pass: the server can hold the old nick for a while.
        const bool is_first_refusal =
            parting.kind == Parting::Kind::Refused && client_.scorecard().connections == 0 && !options_.retry_seconds;
        if (is_first_refusal || parting.kind == Parting::Kind::Kicked) return fail(parting.reason);
        drop(parting.reason);
    }

    /// One question at a time is with the bot. If it is withdrawn, the next waits until that search has stopped.
    void pass_question() {
        const std::optional<Client::Question>& question = client_.question();
        if (asked_) {
            if (!question || question->number != *asked_) cancel_ = true;
        } else if (question && !is_stopped_) {
            cancel_ = false;
            asked_ = question->number;
            asio::post(thoughts_, [this, copy = *question] { think(copy); });
        }
    }

    void think(const Client::Question& question) {
        std::optional<Decision> decision;
        try {
            decision = question.situation.move_of(bot_);
        } catch (const Cancelled&) {
            decision.reset();
        }
        asio::post(network_, [this, decision] {
            const std::uint64_t number = *std::exchange(asked_, std::nullopt);
            if (decision) client_.answer(number, *decision);
            flush();
        });
    }

    Client& client_;
    const Bot& bot_;
    CancelFlag& cancel_;
    const ConnectionOptions& options_;
    std::optional<std::string> failure_;
    std::atomic<bool> is_stopped_ = false;

    asio::io_context network_;
    asio::io_context thoughts_;
    tcp::resolver resolver_{network_};
    tcp::socket socket_{network_};
    asio::steady_timer timer_{network_};
    std::array<char, 4096> incoming_{};
    std::string sending_;
    std::string unsent_;
    std::optional<std::uint64_t> asked_;

    Link link_ = Link::Waiting;
    std::uint64_t links_ = 0;  ///< Those closed so far.
    double back_off_ = kFirstBackOff;
    Scorecard scorecard_at_opening_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point clock_ = started_;  ///< How far the client has been told of.
    Clock::time_point opened_at_ = started_;
    Clock::time_point offline_since_ = started_;
    Clock::time_point link_deadline_ = started_;  ///< To dial again, or to stop waiting for an answer.
};

}  // namespace

std::optional<std::string> play_on_server(Client& client, const Bot& bot, CancelFlag& cancel,
                                          const ConnectionOptions& options) {
    return Connection(client, bot, cancel, options).run();
}

}  // namespace minolab::tetrinet
