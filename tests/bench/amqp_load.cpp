// Loads any AMQP 1.0 broker on this machine through Qpid Proton, which shares no code with Busbar.
// Prints the seconds that the job took and, for sends, the median and the longest microseconds until acceptance.

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <proton/connection.h>
#include <proton/connection_driver.h>
#include <proton/delivery.h>
#include <proton/link.h>
#include <proton/message.h>
#include <proton/sasl.h>
#include <proton/session.h>
#include <proton/transport.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <iostream>
#include <list>
#include <map>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

struct Job {
    int port = 0;
    std::string user;
    std::string password;
    std::string target; ///< Empty: send nothing. With a `#`, there is a link for each key, which replaces it.
    std::string source; ///< The same for receiving.
    long count = 0;     ///< For each connection.
    std::size_t size = 0;
    long window = 0;
    long keys = 0;         ///< The property `key` goes round from 0 to this.
    bool sessions = false; ///< Each key is also a session, with a receiver of its own.
    long connections = 0;
    long idleConnections = 0;
};

void check(bool holds, const std::string& failure)
{
    if (!holds) {
        throw std::runtime_error(failure);
    }
}

std::vector<char> encodeMessage(const Job& job, long key)
{
    pn_message_t* message = pn_message();
    const std::string id = std::string(24, 'm') + std::to_string(key);
    const std::string body(job.size, 'x');
    pn_message_set_durable(message, true);
    pn_data_put_string(pn_message_id(message), pn_bytes(id.size(), id.data()));
    if (job.sessions) {
        pn_message_set_group_id(message, std::to_string(key).c_str());
    }
    pn_data_t* properties = pn_message_properties(message);
    pn_data_put_map(properties);
    pn_data_enter(properties);
    pn_data_put_string(properties, pn_bytes(3, "key"));
    pn_data_put_long(properties, key);
    pn_message_set_inferred(message, true);
    pn_data_put_binary(pn_message_body(message), pn_bytes(body.size(), body.data()));

    std::vector<char> bytes(job.size + 512);
    std::size_t size = bytes.size();
    check(pn_message_encode(message, bytes.data(), &size) == 0, "The message cannot be encoded.");
    pn_message_free(message);
    bytes.resize(size);
    return bytes;
}

std::string withKey(std::string address, long key)
{
    const std::size_t mark = address.find('#');
    return mark == std::string::npos ? address : address.replace(mark, 1, std::to_string(key));
}

/// What the connections share.
struct Run {
    Job job;
    std::vector<std::vector<char>> messages;
    std::vector<char> scratch = std::vector<char>(1 << 20);
    std::vector<double> latencies;
};

class Connection {
public:
    Connection(Run& run, bool isIdle)
        : m_run(run), m_job(run.job), m_count(isIdle ? 0 : m_job.count), m_socket(socket(AF_INET, SOCK_STREAM, 0))
    {
        const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(m_job.port)), {htonl(INADDR_LOOPBACK)}};
        const int on = 1;
        setsockopt(m_socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        check(connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "Cannot connect.");
        openLinks();
    }

    bool isOpening() const { return m_unopenedLinks > 0; }
    bool isClosed() const { return m_closed; }

    /// Does all that it can without waiting, and returns what to wait for.
    pollfd advance(bool isReadable, bool isStarted)
    {
        if (isReadable) {
            readSome();
        }
        do {
            while (pn_event_t* event = pn_connection_driver_next_event(&m_driver)) {
                handle(event);
            }
            if (isStarted) {
                sendMore();
                finishIfDone();
            }
        } while (writeSome() || pn_connection_driver_has_event(&m_driver));
        const bool hasOutput = pn_connection_driver_write_buffer(&m_driver).size > 0;
        return {m_closed ? -1 : m_socket, static_cast<short>(hasOutput ? POLLIN | POLLOUT : POLLIN)};
    }

    void start()
    {
        for (const auto& [receiver, left] : m_toReceive) {
            topUpCredit(receiver);
        }
    }

private:
    void openLinks()
    {
        pn_connection_driver_init(&m_driver, nullptr, nullptr);
        pn_connection_set_container(m_driver.connection, "load");
        pn_connection_set_user(m_driver.connection, m_job.user.c_str());
        pn_connection_set_password(m_driver.connection, m_job.password.c_str());
        pn_sasl_t* sasl = pn_sasl(m_driver.transport);
        pn_sasl_allowed_mechs(sasl, "PLAIN");
        pn_sasl_set_allow_insecure_mechs(sasl, true);
        pn_connection_open(m_driver.connection);
        pn_session_t* session = pn_session(m_driver.connection);
        pn_session_open(session);

        const auto linksTo = [this](const std::string& address, bool perKey) {
            const long count = perKey || address.find('#') != std::string::npos ? m_job.keys : 1;
            return address.empty() ? 0 : count;
        };
        for (long key = 0; key < linksTo(m_job.target, false); ++key) {
            pn_link_t* sender = m_senders.emplace_back(pn_sender(session, ("to" + std::to_string(key)).c_str()));
            pn_terminus_set_address(pn_link_target(sender), withKey(m_job.target, key).c_str());
            open(sender);
        }
        for (long key = 0, count = linksTo(m_job.source, m_job.sessions); key < count; ++key) {
            openReceiver(session, key, m_count / count);
        }
    }

    void openReceiver(pn_session_t* session, long key, long share)
    {
        pn_link_t* receiver = pn_receiver(session, ("from" + std::to_string(key)).c_str());
        pn_terminus_set_address(pn_link_source(receiver), withKey(m_job.source, key).c_str());
        pn_link_set_snd_settle_mode(receiver, PN_SND_UNSETTLED);
        if (m_job.sessions) {
            const std::string name = "com.microsoft:session-filter";
            const std::string id = std::to_string(key);
            pn_data_t* filter = pn_terminus_filter(pn_link_source(receiver));
            pn_data_put_map(filter);
            pn_data_enter(filter);
            pn_data_put_symbol(filter, pn_bytes(name.size(), name.data()));
            pn_data_put_string(filter, pn_bytes(id.size(), id.data()));
        }
        m_toReceive[receiver] = share;
        m_unreceived += share;
        open(receiver);
    }

    void open(pn_link_t* link)
    {
        pn_link_open(link);
        ++m_unopenedLinks;
    }

    void handle(pn_event_t* event)
    {
        const pn_event_type_t type = pn_event_type(event);
        if (type == PN_LINK_REMOTE_OPEN) {
            --m_unopenedLinks;
        } else if (type == PN_DELIVERY) {
            pn_link_is_sender(pn_event_link(event)) ? onOutcome(pn_event_delivery(event))
                                                    : onTransfer(pn_event_delivery(event));
        } else if (type == PN_CONNECTION_REMOTE_CLOSE && m_closing) {
            m_closed = true;
        } else if (type == PN_CONNECTION_REMOTE_CLOSE || type == PN_LINK_REMOTE_CLOSE || type == PN_TRANSPORT_ERROR) {
            const char* cause = pn_condition_get_description(pn_event_condition(event));
            check(m_closed, std::string("The broker gave up: ") + (cause ? cause : "no cause given"));
        }
    }

    void onOutcome(pn_delivery_t* delivery)
    {
        if (pn_delivery_remote_state(delivery) != 0) {
            check(pn_delivery_remote_state(delivery) == PN_ACCEPTED, "A message was not accepted.");
            pn_delivery_settle(delivery);
            m_run.latencies.push_back(
                std::chrono::duration<double, std::micro>(Clock::now() - m_sentAt.front()).count());
            m_sentAt.pop_front();
        }
    }

    void onTransfer(pn_delivery_t* delivery)
    {
        if (!pn_delivery_readable(delivery)) {
            return;
        }
        pn_link_t* receiver = pn_delivery_link(delivery);
        while (pn_link_recv(receiver, m_run.scratch.data(), m_run.scratch.size()) > 0) {
        }
        if (!pn_delivery_partial(delivery)) {
            pn_delivery_update(delivery, PN_ACCEPTED);
            pn_delivery_settle(delivery);
            --m_toReceive[receiver];
            --m_unreceived;
            topUpCredit(receiver);
        }
    }

    void topUpCredit(pn_link_t* receiver)
    {
        const long credit = pn_link_credit(receiver);
        if (const long wanted = std::min(m_job.window, m_toReceive[receiver]);
            credit <= m_job.window / 2 && wanted > credit) {
            pn_link_flow(receiver, static_cast<int>(wanted - credit));
        }
    }

    void sendMore()
    {
        while (!m_senders.empty() && m_sent < m_count && std::ssize(m_sentAt) < m_job.window) {
            const auto key = static_cast<std::size_t>(m_sent % m_job.keys);
            pn_link_t* sender = m_senders[key % m_senders.size()];
            if (pn_link_credit(sender) <= 0) {
                return;
            }
            ++m_sent;
            pn_delivery(sender, pn_dtag(reinterpret_cast<const char*>(&m_sent), sizeof m_sent));
            pn_link_send(sender, m_run.messages[key].data(), m_run.messages[key].size());
            pn_link_advance(sender);
            m_sentAt.push_back(Clock::now());
        }
    }

    /// The broker answers the close after the last settlement, so the time includes them all.
    void finishIfDone()
    {
        if (!m_closing && (m_senders.empty() || (m_sent == m_count && m_sentAt.empty())) && m_unreceived == 0) {
            m_closing = true;
            pn_connection_close(m_driver.connection);
        }
    }

    bool writeSome()
    {
        const pn_bytes_t output = pn_connection_driver_write_buffer(&m_driver);
        const ssize_t written =
            output.size == 0 ? 0 : send(m_socket, output.start, output.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (written > 0) {
            pn_connection_driver_write_done(&m_driver, static_cast<std::size_t>(written));
        }
        return written > 0;
    }

    void readSome()
    {
        const pn_rwbytes_t input = pn_connection_driver_read_buffer_sized(&m_driver, 512 * 1024);
        if (const ssize_t size = recv(m_socket, input.start, input.size, 0); size > 0) {
            pn_connection_driver_read_done(&m_driver, static_cast<std::size_t>(size));
        } else {
            pn_connection_driver_read_close(&m_driver);
        }
    }

    Run& m_run;
    const Job& m_job;
    long m_count;
    int m_socket;
    pn_connection_driver_t m_driver{};
    std::vector<pn_link_t*> m_senders;
    std::map<pn_link_t*, long> m_toReceive;
    std::deque<Clock::time_point> m_sentAt;
    long m_unopenedLinks = 0;
    long m_sent = 0;
    long m_unreceived = 0;
    bool m_closing = false;
    bool m_closed = false;
};

/// Serves the connections until all their links are open or, once they are started, until they have closed.
void drive(std::list<Connection>& connections, bool isStarted)
{
    std::vector<pollfd> waits(connections.size(), {-1, 0, POLLOUT});
    for (;;) {
        bool isBusy = false;
        for (auto wait = waits.begin(); Connection & connection : connections) {
            if (wait->revents != 0) {
                *wait = connection.advance((wait->revents & POLLIN) != 0, isStarted);
            }
            isBusy = isBusy || (isStarted ? !connection.isClosed() : connection.isOpening());
            ++wait;
        }
        if (!isBusy) {
            return;
        }
        check(poll(waits.data(), waits.size(), 120'000) > 0, "The broker stopped answering.");
    }
}

void load(const Job& job)
{
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    Run run{job};
    for (long key = 0; key < job.keys; ++key) {
        run.messages.push_back(encodeMessage(job, key));
    }
    std::list<Connection> idle;
    std::list<Connection> busy;
    for (long index = 0; index < job.idleConnections + job.connections; ++index) {
        const bool isIdle = index < job.idleConnections;
        (isIdle ? idle : busy).emplace_back(run, isIdle);
    }
    drive(idle, false);
    drive(busy, false);

    const Clock::time_point start = Clock::now();
    for (Connection& connection : busy) {
        connection.start();
    }
    drive(busy, true);
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    run.latencies.resize(std::max<std::size_t>(run.latencies.size(), 1));
    std::ranges::sort(run.latencies);
    std::cout << elapsed.count() << ' ' << run.latencies[run.latencies.size() / 2] << ' ' << run.latencies.back()
              << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    try {
        check(argc >= 10,
              "Usage: amqp_load PORT USER PASSWORD TARGET SOURCE COUNT SIZE WINDOW KEYS [SESSIONS CONNECTIONS IDLE]");
        const auto number = [&](int index, long absent) { return index < argc ? std::stol(argv[index]) : absent; };
        load({std::stoi(argv[1]), argv[2], argv[3], argv[4], argv[5], std::stol(argv[6]), std::stoul(argv[7]),
              std::stol(argv[8]), std::stol(argv[9]), number(10, 0) != 0, number(11, 1), number(12, 0)});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
