#pragma once

#include "http/message.h"
#include "model/result.h"

namespace busbar::http {

/// One request, waiting for its answer, which may be given at once or at any later time.
///
/// The server destroys it soon after it is answered, and as soon as the client leaves. So make it the context of every
/// Reply and connection, and the parent of whatever waits on its behalf, such as a receiver or a timer.
/// Close a receiver before answering, or it may still take a message.
/// Nothing it is given leaves before Engine::whenDurable() allows. Only the first answer counts.
class Exchange : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    virtual const Request& request() const = 0;

    virtual void respond(Response response) = 0;

    /// Answers with the API's form of the error. Ends a stream.
    virtual void fail(const Error& error) = 0;

    /// For injected faults: closes the connection without an answer, or holds the answer on the broker's clock.
    virtual void drop() = 0;
    virtual void delayAnswer(Duration delay) = 0;

    /// Answers 200 with a body that lasts until the client leaves or its token expires, as server-sent events do.
    virtual void beginStream(const QByteArray& contentType) = 0;
    virtual void stream(const QByteArray& bytes) = 0;

    /// Whether streamed bytes have yet to leave. Gather changes until caughtUp(), so that a slow reader costs no
    /// memory.
    virtual bool isBehind() const = 0;

    /// Fails with the Error that `step` throws, if any.
    void attempt(const std::function<void()>& step)
    {
        try {
            step();
        } catch (const Error& error) {
            fail(error);
        }
    }

    /// For an asynchronous call: responds with what `answer` makes of its value, or fails with the error of either.
    template <typename T>
    Reply<T> reply(std::function<Response(const T&)> answer)
    {
        return {this, [this, answer = std::move(answer)](const Result<T>& result) {
                    attempt([&] { respond(answer(result.value())); });
                }};
    }

signals:
    void caughtUp();
};

} // namespace busbar::http
