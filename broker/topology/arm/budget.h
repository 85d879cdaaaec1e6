#pragma once

#include <QString>

namespace busbar::topology::arm {

/// Azure's own limits.
inline constexpr qint64 maxCopies = 800;
inline constexpr qint64 maxRange = 10'000;

/// Ours. A step is one call, one item of a list or object, or 32 characters read or written.
inline constexpr qint64 maxSteps = 5'000'000;
inline constexpr int maxDepth = 150;
inline constexpr qint64 maxExpressionLength = 1'000'000;

/// Throws Error of the kind QuotaExceeded, which alone is never put off until a value is needed.
[[noreturn]] void failLimit(const QString& message);

/// Throws Error of the kind InvalidArgument.
[[noreturn]] void fail(const QString& message);

/// Bounds the time, memory and stack that expanding one file may take. Work is paid for before it is done.
class Budget {
public:
    explicit Budget(qint64 steps = maxSteps) : m_limit(steps), m_left(steps) {}

    void spend(qint64 steps);
    void spendText(qint64 characters) { spend(1 + characters / 32); }

    /// Holds one level of recursion for as long as it lives.
    class Level {
    public:
        explicit Level(Budget& budget);
        ~Level() { --m_budget.m_depth; }
        Q_DISABLE_COPY_MOVE(Level)

    private:
        Budget& m_budget;
    };

private:
    qint64 m_limit;
    qint64 m_left;
    int m_depth = 0;
};

} // namespace busbar::topology::arm
