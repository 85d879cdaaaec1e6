#pragma once

#include <QByteArray>
#include <QSsl>

/// What Qt cannot do with certificates, done with OpenSSL. Both functions throw Error.
namespace busbar::host {

struct PemPair {
    QByteArray certificate;
    QByteArray privateKey;
};

/// For localhost, 127.0.0.1 and ::1. It signs itself and cannot sign others, so trusting it trusts nothing else.
PemPair makeLocalhostCertificate();

/// Checks that the key is the certificate's, and returns its kind.
QSsl::KeyAlgorithm checkPair(const PemPair& pem);

} // namespace busbar::host
