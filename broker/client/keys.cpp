#include "client/keys.h"

#include <QDir>
#include <QOperatingSystemVersion>

namespace busbar::client {
namespace {

constexpr bool onWindows = QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows;
constexpr bool onMac = QOperatingSystemVersion::currentType() == QOperatingSystemVersion::MacOS;

/// For PowerShell or a POSIX shell.
QString shellQuoted(const QString& path)
{
    return '\'' + QDir::toNativeSeparators(path).replace('\'', onWindows ? "''" : R"('\'')") + '\'';
}

QString setVariable(const QString& name, const QString& quotedValue)
{
    return QString(onWindows ? "$env:%1 = %2" : "export %1=%2").arg(name, quotedValue);
}

/// .NET and Go ask the operating system, and only on Linux can a variable tell it about another certificate.
TrustAdvice systemTrust(const QString& language, const QString& file)
{
    if (onWindows) {
        return {language, "Add it to your account's trusted certificates, once.",
                "certutil -user -addstore Root " + file};
    }
    if (onMac) {
        return {language, "Add it to your keychain's trusted certificates, once.",
                "security add-trusted-cert -p ssl " + file};
    }
    return {language, "Set this before the program starts.", setVariable("SSL_CERT_FILE", file)};
}

} // namespace

std::vector<TrustAdvice> trustAdvice(const QString& certificatePath)
{
    const QString file = shellQuoted(certificatePath);
    return {
        systemTrust(".NET", file),
        {"Node.js", "Set this before the program starts.", setVariable("NODE_EXTRA_CA_CERTS", file)},
        {"Python", R"(Set this, and give each client connection_verify=os.environ["BUSBAR_CERTIFICATE"].)",
         setVariable("BUSBAR_CERTIFICATE", file)},
        {"Java",
         "Make a trust store once, and start Java with -Djavax.net.ssl.trustStore=busbar.p12 "
         "-Djavax.net.ssl.trustStorePassword=changeit.",
         "keytool -importcert -noprompt -alias busbar -keystore busbar.p12 -storepass changeit -file " + file},
        systemTrust("Go", file),
    };
}

} // namespace busbar::client
