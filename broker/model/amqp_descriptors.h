#pragma once

#include <QByteArrayView>

/// The descriptors of AMQP 1.0's composite types, and of the values that Azure adds.
namespace busbar::amqp::descriptor {

enum Code : quint8 {
    Open = 0x10,
    Begin,
    Attach,
    Flow,
    Transfer,
    Disposition,
    Detach,
    End,
    Close,
    Error = 0x1d,
    Received = 0x23,
    Accepted,
    Rejected,
    Released,
    Modified,
    Source,
    Target,
    Coordinator = 0x30,
    Declare,
    Discharge,
    Declared,
    TransactionalState,
    SaslMechanisms = 0x40,
    SaslInit,
    SaslOutcome = 0x44,
    Header = 0x70,
    DeliveryAnnotations,
    MessageAnnotations,
    Properties,
    ApplicationProperties,
    Data,
    Sequence,
    Value,
    Footer,
};

inline constexpr QByteArrayView timeSpan = "com.microsoft:timespan";
inline constexpr QByteArrayView dateTimeOffset = "com.microsoft:datetime-offset";
inline constexpr QByteArrayView uri = "com.microsoft:uri";

} // namespace busbar::amqp::descriptor
