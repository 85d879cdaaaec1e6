#pragma once

#include "http/connection.h"

namespace busbar::http {

/// Passes one answer to its connection, whose child it is, and nothing after that.
class OpenExchange final : public Exchange {
public:
    OpenExchange(Connection& connection, std::shared_ptr<const Request> request)
        : Exchange(&connection), m_connection(connection), m_request(std::move(request))
    {
    }

    const Request& request() const override { return *m_request; }
    void respond(Response response) override { pass(&Connection::respond, std::move(response)); }
    void fail(const Error& error) override { pass(&Connection::fail, error); }
    void drop() override { pass(&Connection::hangUp); }
    void delayAnswer(Duration delay) override { pass(&Connection::delayAnswer, delay); }
    void beginStream(const QByteArray& contentType) override { pass(&Connection::beginStream, contentType); }
    void stream(const QByteArray& bytes) override { pass(&Connection::stream, bytes); }
    bool isBehind() const override { return !m_connection.isServing(this) || m_connection.isBehind(); }

private:
    template <typename Method, typename... Arguments>
    void pass(Method method, Arguments&&... arguments)
    {
        if (m_connection.isServing(this)) {
            std::invoke(method, m_connection, std::forward<Arguments>(arguments)...);
        }
    }

    Connection& m_connection;
    std::shared_ptr<const Request> m_request;
};

} // namespace busbar::http
