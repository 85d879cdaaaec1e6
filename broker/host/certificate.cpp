#include "host/certificate.h"

#include "host/x509.h"

#include <QDir>
#include <QSslKey>
#include <QSslSocket>

namespace busbar::host {
namespace {

constexpr QLatin1StringView certificateFileName("localhost.pem");
constexpr QLatin1StringView privateKeyFileName("localhost.key");
constexpr int renewalDays = 7;

QByteArray readPemFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::InvalidArgument, QDir::toNativeSeparators(path) + ": " + file.errorString());
    }
    return file.readAll();
}

QSslConfiguration serverConfiguration(const PemPair& pem)
{
    const QSsl::KeyAlgorithm algorithm = checkPair(pem);
    if (!QSslSocket::supportsSsl()) {
        throw Error(ErrorKind::NotImplemented, "Qt's TLS plugin is not installed.");
    }
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    configuration.setLocalCertificateChain(QSslCertificate::fromData(pem.certificate));
    configuration.setPrivateKey(QSslKey(pem.privateKey, algorithm));
    configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
    configuration.setCaCertificates({});
    return configuration;
}

QSslConfiguration serverConfiguration(const CertificateFiles& files)
{
    const PemPair pem{readPemFile(files.certificate), readPemFile(files.privateKey)};
    try {
        return serverConfiguration(pem);
    } catch (const Error& error) {
        throw error.within(QDir::toNativeSeparators(files.certificate + " and " + files.privateKey));
    }
}

bool needsRenewal(const CertificateFiles& files)
{
    if (!QFile::exists(files.certificate) || !QFile::exists(files.privateKey)) {
        return true;
    }
    const QSslCertificate certificate(readPemFile(files.certificate));
    return certificate.isNull() || certificate.expiryDate() < QDateTime::currentDateTimeUtc().addDays(renewalDays);
}

} // namespace

Certificate::Certificate(const std::optional<CertificateFiles>& own, std::optional<QString> dataFolder)
    : m_dataFolder(std::move(dataFolder))
{
    if (own) {
        m_configuration = serverConfiguration(*own);
        m_path = QFileInfo(own->certificate).absoluteFilePath();
    }
}

const QSslConfiguration& Certificate::configuration()
{
    prepare();
    return *m_configuration;
}

const QString& Certificate::path()
{
    prepare();
    return m_path;
}

void Certificate::prepare()
{
    if (m_configuration) {
        return;
    }
    if (m_dataFolder) {
        prepareInFolder(*m_dataFolder);
    } else {
        prepareInMemory();
    }
}

void Certificate::prepareInFolder(const QString& folder)
{
    const CertificateFiles files{QDir(folder).absoluteFilePath(certificateFileName),
                                 QDir(folder).absoluteFilePath(privateKeyFileName)};
    if (needsRenewal(files)) {
        const PemPair pem = makeLocalhostCertificate();
        QFile::remove(files.certificate); // So that a crash cannot leave it beside the new key.
        writePrivateFile(files.privateKey, pem.privateKey);
        writePrivateFile(files.certificate, pem.certificate);
        QFile::setPermissions(files.certificate,
                              QFile::permissions(files.certificate) | QFile::ReadGroup | QFile::ReadOther);
    }
    m_configuration = serverConfiguration(files);
    m_path = files.certificate;
}

/// Clients need a file to trust, but the key never leaves memory.
void Certificate::prepareInMemory()
{
    m_temporaryFolder.emplace(QDir::temp().filePath("busbar-XXXXXX"));
    if (!m_temporaryFolder->isValid()) {
        throw Error(ErrorKind::Storage,
                    "The certificate needs a temporary folder: " + m_temporaryFolder->errorString());
    }
    const PemPair pem = makeLocalhostCertificate();
    m_path = m_temporaryFolder->filePath(certificateFileName);
    writePrivateFile(m_path, pem.certificate);
    m_configuration = serverConfiguration(pem);
}

} // namespace busbar::host
