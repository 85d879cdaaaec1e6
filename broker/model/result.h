#pragma once

#include "model/error.h"

#include <QObject>
#include <QPointer>

#include <functional>
#include <variant>

namespace busbar {

/// The value of a call that has nothing to return.
struct Done {};

template <typename T = Done>
class [[nodiscard]] Result {
public:
    Result(T value) : m_outcome(std::move(value)) {}
    Result(Error error) : m_outcome(std::move(error)) {}

    bool ok() const { return std::holds_alternative<T>(m_outcome); }
    const Error& error() const { return std::get<Error>(m_outcome); }

    /// Throws the error if there is one.
    const T& value() const
    {
        if (!ok()) {
            throw Error(error());
        }
        return std::get<T>(m_outcome);
    }

private:
    std::variant<T, Error> m_outcome;
};

/// Where an asynchronous call answers: `{this, [this](const Result<T>& result) { ... }}`.
/// The function runs once, on the caller's thread, unless its context has been destroyed by then.
template <typename T = Done>
class Reply {
public:
    Reply(QObject* context, std::function<void(const Result<T>&)> function)
        : m_context(context), m_function(std::move(function))
    {
    }

    void operator()(const Result<T>& result) const
    {
        if (m_context) {
            m_function(result);
        }
    }

private:
    QPointer<QObject> m_context;
    std::function<void(const Result<T>&)> m_function;
};

} // namespace busbar
