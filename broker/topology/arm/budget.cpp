#include "topology/arm/budget.h"

#include "model/error.h"

namespace busbar::topology::arm {

void failLimit(const QString& message)
{
    throw Error(ErrorKind::QuotaExceeded, message);
}

void fail(const QString& message)
{
    throw Error(ErrorKind::InvalidArgument, message);
}

void Budget::spend(qint64 steps)
{
    if (steps > m_left) {
        failLimit(QString("The template takes more than %1 steps to expand.").arg(m_limit));
    }
    m_left -= steps;
}

Budget::Level::Level(Budget& budget) : m_budget(budget)
{
    if (budget.m_depth == maxDepth) {
        failLimit(QString("Expressions, variables and resources are nested more than %1 deep.").arg(maxDepth));
    }
    budget.spend(1);
    ++budget.m_depth;
}

} // namespace busbar::topology::arm
