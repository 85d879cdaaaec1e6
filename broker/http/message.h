#pragma once

#include "access/access.h"
#include "model/bytes.h"
#include "model/result.h"

#include <QHash>
#include <QUrlQuery>

namespace busbar::http {

struct Header {
    QByteArray name;
    QByteArray value;
};

/// In the order they were given, with their names' letter case.
using Headers = std::vector<Header>;

/// The first header of that name, in any letter case.
std::optional<QByteArray> findHeader(const Headers& headers, QByteArrayView name);

struct Request {
    QByteArray method;
    QByteArray target;    ///< The path and query, as they were sent.
    QString path;         ///< Percent-decoded, without outer slashes.
    QStringList segments; ///< Of the path. One may hold a slash that was encoded.
    QUrlQuery query;
    Headers headers;
    QByteArray body;
    QString origin; ///< Where the client believes it is: `http://localhost:5672`.
    QString peer;   ///< `127.0.0.1:50312`
    bool peerIsLoopback = false;

    QHash<QString, QString> captures; ///< The parts of the path that the route's pattern names.
    access::Grant grant;              ///< What the verified credentials allow; nothing, on an open route.

    std::optional<QByteArray> header(QByteArrayView name) const { return findHeader(headers, name); }

    /// A query parameter, decoded. Names are compared in any letter case.
    std::optional<QString> parameter(QStringView name) const;

    /// The same for a whole number from 0 up. Throws Error (InvalidArgument) for anything else.
    std::optional<qint64> number(QStringView name) const;

    /// The absolute URL of a path on this broker.
    QString urlOf(const QString& otherPath) const;

    /// The capture named `entity`.
    Address entity() const { return Address::parse(captures.value("entity")); }

    /// Throws Error unless the grant holds the right on entity(). A token made for this very URL counts, as on Azure.
    void require(Right right) const;
};

/// The end of a long body, which is read only as fast as the client takes it.
struct BodyRest {
    qint64 size = 0;

    /// Answers with some of it from that offset, at least a byte. An error ends the connection.
    std::function<void(qint64 offset, Reply<QByteArray> reply)> read;
};

/// The server adds Date, Connection and, unless it is given for a HEAD request, Content-Length.
struct Response {
    int status = 200;
    QByteArray contentType; ///< Left out if empty.
    QByteArray body;
    Headers headers;
    BodyRest rest;

    qint64 bodySize() const { return body.size() + rest.size; }
};

/// For the trace: `127.0.0.1:50312 (REST, curl/8.5.0)`.
QString clientName(const Request& request, const QString& api);

/// The status that every API answers an error with.
int statusOf(ErrorKind kind);

QByteArray httpDate(Time time); ///< `Sat, 25 Oct 2014 00:56:48 GMT`
std::optional<Time> parseHttpDate(const QString& text);

} // namespace busbar::http
