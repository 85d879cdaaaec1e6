#pragma once

#include "host/host.h"

#include <QSslConfiguration>
#include <QTemporaryDir>

namespace busbar::host {

/// What the broker shows to TLS clients: the user's own certificate, or one for localhost that is made on first need
/// and kept in the data folder. Every call may throw Error.
class Certificate {
public:
    /// Reads and checks the user's own at once.
    Certificate(const std::optional<CertificateFiles>& own, std::optional<QString> dataFolder);

    const QSslConfiguration& configuration();
    const QString& path();

private:
    void prepare();
    void prepareInFolder(const QString& folder);
    void prepareInMemory();

    std::optional<QString> m_dataFolder;
    std::optional<QTemporaryDir> m_temporaryFolder;
    std::optional<QSslConfiguration> m_configuration;
    QString m_path;
};

} // namespace busbar::host
