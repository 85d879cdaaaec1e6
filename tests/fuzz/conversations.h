#pragma once

#include <QByteArrayList>

/// What a client says on one AMQP connection, in a form that survives mutation: steps with a separator between them.
/// By its first byte a step is the body of a frame, a jump of the clock, or bytes to be sent as they are.
namespace busbar::fuzz {

inline constexpr QByteArrayView stepSeparator = "~~~";

enum StepStart : char {
    FrameOnChannel0 = '\0', ///< The start of any performative.
    FrameOnChannel1 = '1',
    Wait = 'W', ///< The next byte is a number of 5 s.
};

QByteArrayList stepsOf(const QByteArray& conversation); ///< Never empty.
QByteArray logInSteps();                                ///< Up to an open session.

/// A conversation for each thing that a client can do. Those that start with `AMQP` are not preceded by logInSteps().
QByteArrayList conversations();

} // namespace busbar::fuzz
