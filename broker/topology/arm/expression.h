#pragma once

#include "topology/arm/datum.h"

namespace busbar::topology::arm {

struct Expression {
    enum class Kind : quint8 {
        Constant,
        Call,
        Item, ///< `a.b` or `a[b]`: its operands are the container and the key.
    };

    Kind kind = Kind::Constant;
    Datum constant;
    QString function; ///< In lower case; `space.name` for one that the template defines.
    std::vector<Expression> operands;
    int depth = 0;
};

/// Any string of a template: an expression in square brackets, or else a constant. Throws Error with the position.
Expression parseExpression(const QString& text, Budget& budget);

} // namespace busbar::topology::arm
