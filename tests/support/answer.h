#pragma once

#include "model/result.h"

#include <QTest>

namespace busbar::test {

/// The result of one asynchronous call, to be waited for later.
template <typename T = Done>
class Answer {
public:
    Reply<T> reply()
    {
        return {&m_context, [this](const Result<T>& result) { m_result.emplace(result); }};
    }

    bool hasArrived() const { return m_result.has_value(); }

    /// Runs the event loop until it arrives. Throws its Error.
    T value()
    {
        if (!QTest::qWaitFor([this] { return hasArrived(); }, 120'000)) {
            throw Error(ErrorKind::Internal, "The call was never answered.");
        }
        return m_result->value();
    }

private:
    QObject m_context;
    std::optional<Result<T>> m_result;
};

/// Makes a call and returns its value, or throws its Error: `ask<EntityInfo>(*space, &Namespace::entity, address)`.
template <typename T = Done, typename Object, typename Method, typename... Parameters>
T ask(Object& object, Method method, const Parameters&... parameters)
{
    Answer<T> answer;
    std::invoke(method, object, parameters..., answer.reply());
    return answer.value();
}

/// The Error that a function throws; one of the kind Internal if it throws none.
template <typename Function>
Error errorThrownBy(Function function)
{
    try {
        function();
    } catch (const Error& error) {
        return error;
    }
    return {ErrorKind::Internal, "Nothing was thrown."};
}

} // namespace busbar::test
