// Loads any AMQP 1.0 broker on this machine through Qpid Proton, which shares no code with Busbar.
// Prints the seconds that the job took and, for sends, the median microseconds from sending to acceptance.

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
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

struct Job {
    int port = 0;
    std::string user;
    std::string password;
    std::string target; ///< Empty: send nothing.
    std::string source; ///< Empty: receive nothing.
    long count = 0;
    std::size_t size = 0;
    long window = 0;
    long keys = 0; ///< The property `key` goes round from 0 to this.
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

class Load {
public:
    explicit Load(Job job) : m_job(std::move(job)), m_socket(socket(AF_INET, SOCK_STREAM, 0)), m_scratch(1 << 20)
    {
        for (long key = 0; key < m_job.keys; ++key) {
            m_messages.push_back(encodeMessage(m_job, key));
        }
        const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(m_job.port)), {htonl(INADDR_LOOPBACK)}};
        const int on = 1;
        setsockopt(m_socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        check(connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "Cannot connect.");
        openLinks();
    }

    void run()
    {
        while (!m_closed) {
            while (pn_event_t* event = pn_connection_driver_next_event(&m_driver)) {
                handle(event);
            }
            sendMore();
            finishIfDone();
            exchangeBytes();
        }
        const std::chrono::duration<double> elapsed = Clock::now() - m_start;
        const auto middle = m_latencies.begin() + std::ssize(m_latencies) / 2;
        std::ranges::nth_element(m_latencies, middle);
        std::cout << elapsed.count() << ' ' << (m_latencies.empty() ? 0 : *middle) << '\n';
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
        if (!m_job.target.empty()) {
            m_sender = pn_sender(session, "sender");
            pn_terminus_set_address(pn_link_target(m_sender), m_job.target.c_str());
            pn_link_open(m_sender);
        }
        if (!m_job.source.empty()) {
            m_receiver = pn_receiver(session, "receiver");
            pn_terminus_set_address(pn_link_source(m_receiver), m_job.source.c_str());
            pn_link_set_snd_settle_mode(m_receiver, PN_SND_UNSETTLED);
            pn_link_open(m_receiver);
            topUpCredit();
        }
    }

    void handle(pn_event_t* event)
    {
        const pn_event_type_t type = pn_event_type(event);
        if (type == PN_LINK_REMOTE_OPEN) {
            m_start = Clock::now();
        } else if (type == PN_DELIVERY) {
            pn_event_link(event) == m_sender ? onOutcome(pn_event_delivery(event))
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
            m_latencies.push_back(std::chrono::duration<double, std::micro>(Clock::now() - m_sentAt.front()).count());
            m_sentAt.pop_front();
        }
    }

    void onTransfer(pn_delivery_t* delivery)
    {
        if (!pn_delivery_readable(delivery)) {
            return;
        }
        while (pn_link_recv(m_receiver, m_scratch.data(), m_scratch.size()) > 0) {
        }
        if (!pn_delivery_partial(delivery)) {
            pn_delivery_update(delivery, PN_ACCEPTED);
            pn_delivery_settle(delivery);
            ++m_received;
            topUpCredit();
        }
    }

    void topUpCredit()
    {
        const long credit = pn_link_credit(m_receiver);
        if (const long wanted = std::min(m_job.window, m_job.count - m_received);
            credit <= m_job.window / 2 && wanted > credit) {
            pn_link_flow(m_receiver, static_cast<int>(wanted - credit));
        }
    }

    void sendMore()
    {
        while (m_sender && m_sent < m_job.count && std::ssize(m_sentAt) < m_job.window &&
               pn_link_credit(m_sender) > 0) {
            const std::vector<char>& message = m_messages[static_cast<std::size_t>(m_sent++ % m_job.keys)];
            pn_delivery(m_sender, pn_dtag(reinterpret_cast<const char*>(&m_sent), sizeof m_sent));
            pn_link_send(m_sender, message.data(), message.size());
            pn_link_advance(m_sender);
            m_sentAt.push_back(Clock::now());
        }
    }

    /// The broker answers the close after the last settlement, so the time includes them all.
    void finishIfDone()
    {
        if (!m_closing && (!m_sender || std::ssize(m_latencies) == m_job.count) &&
            (!m_receiver || m_received == m_job.count)) {
            m_closing = true;
            pn_connection_close(m_driver.connection);
        }
    }

    void exchangeBytes()
    {
        const pn_bytes_t output = pn_connection_driver_write_buffer(&m_driver);
        const ssize_t written =
            output.size == 0 ? 0 : send(m_socket, output.start, output.size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (written > 0) {
            pn_connection_driver_write_done(&m_driver, static_cast<std::size_t>(written));
        }
        const bool mayWait = written <= 0 && !m_closed && !pn_connection_driver_has_event(&m_driver);
        pollfd wanted{m_socket, static_cast<short>(output.size > 0 ? POLLIN | POLLOUT : POLLIN)};
        check(poll(&wanted, 1, mayWait ? 120'000 : 0) > 0 || !mayWait, "The broker stopped answering.");
        if ((wanted.revents & POLLIN) != 0 && !m_closed) {
            const pn_rwbytes_t input = pn_connection_driver_read_buffer_sized(&m_driver, 512 * 1024);
            if (const ssize_t size = recv(m_socket, input.start, input.size, 0); size > 0) {
                pn_connection_driver_read_done(&m_driver, static_cast<std::size_t>(size));
            } else {
                pn_connection_driver_read_close(&m_driver);
            }
        }
    }

    Job m_job;
    int m_socket;
    std::vector<char> m_scratch;
    std::vector<std::vector<char>> m_messages;
    pn_connection_driver_t m_driver{};
    pn_link_t* m_sender = nullptr;
    pn_link_t* m_receiver = nullptr;
    Clock::time_point m_start;
    std::deque<Clock::time_point> m_sentAt;
    std::vector<double> m_latencies;
    long m_sent = 0;
    long m_received = 0;
    bool m_closing = false;
    bool m_closed = false;
};

} // namespace

int main(int argc, char** argv)
{
    try {
        check(argc == 10, "Usage: amqp_load PORT USER PASSWORD TARGET SOURCE COUNT SIZE WINDOW KEYS");
        Load({std::stoi(argv[1]), argv[2], argv[3], argv[4], argv[5], std::stol(argv[6]), std::stoul(argv[7]),
              std::stol(argv[8]), std::stol(argv[9])})
            .run();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
