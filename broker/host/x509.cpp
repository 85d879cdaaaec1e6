#include "host/x509.h"

#include "model/error.h"

#include <QRandomGenerator>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>

namespace busbar::host {
namespace {

constexpr int validDays = 825; // The most that Apple's systems accept.

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

using Bio = std::unique_ptr<BIO, Releaser<BIO_free>>;
using Key = std::unique_ptr<EVP_PKEY, Releaser<EVP_PKEY_free>>;
using X509Certificate = std::unique_ptr<X509, Releaser<X509_free>>;
using Extension = std::unique_ptr<X509_EXTENSION, Releaser<X509_EXTENSION_free>>;

void ensure(bool succeeded)
{
    if (!succeeded) {
        throw Error(ErrorKind::Internal,
                    QString("OpenSSL could not make a certificate: %1.").arg(ERR_reason_error_string(ERR_get_error())));
    }
}

void addExtension(X509* certificate, int id, const char* value)
{
    X509V3_CTX context{};
    X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
    const Extension extension(X509V3_EXT_conf_nid(nullptr, &context, id, value));
    ensure(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

void addNamePart(X509_NAME* name, const char* field, const QByteArray& value)
{
    const auto* text = reinterpret_cast<const unsigned char*>(value.constData());
    ensure(X509_NAME_add_entry_by_txt(name, field, MBSTRING_ASC, text, -1, -1, 0) == 1);
}

QByteArray writtenBy(const std::function<int(BIO*)>& write)
{
    const Bio bio(BIO_new(BIO_s_mem()));
    ensure(bio && write(bio.get()) == 1);
    char* data = nullptr;
    const long size = BIO_get_mem_data(bio.get(), &data);
    return {data, size};
}

Bio readerOf(const QByteArray& bytes)
{
    return Bio(BIO_new_mem_buf(bytes.constData(), static_cast<int>(bytes.size())));
}

/// Without this, OpenSSL would ask on the terminal.
int noPassword(char*, int, int, void*)
{
    return -1;
}

} // namespace

PemPair makeLocalhostCertificate()
{
    // RSA, because Qt's TLS backend for Windows serves no other kind.
    const Key key(EVP_RSA_gen(2048));
    const X509Certificate owned(X509_new());
    X509* certificate = owned.get();
    ensure(key && owned);

    // Trust stores look certificates up by name, so those of two data folders must differ in it.
    const quint64 serial = (QRandomGenerator::system()->generate64() >> 1) | 1;
    X509_NAME* name = X509_get_subject_name(certificate);
    addNamePart(name, "O", "Busbar");
    addNamePart(name, "OU", QByteArray::number(serial, 16));
    addNamePart(name, "CN", "localhost");

    ensure(X509_set_version(certificate, X509_VERSION_3) == 1 && X509_set_issuer_name(certificate, name) == 1 &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
           X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), validDays - 1, 0, nullptr) &&
           X509_set_pubkey(certificate, key.get()) == 1);
    addExtension(certificate, NID_basic_constraints, "critical,CA:FALSE");
    addExtension(certificate, NID_key_usage, "critical,digitalSignature,keyEncipherment");
    addExtension(certificate, NID_ext_key_usage, "serverAuth");
    addExtension(certificate, NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1,IP:::1");
    addExtension(certificate, NID_subject_key_identifier, "hash");
    addExtension(certificate, NID_authority_key_identifier, "keyid:always");
    ensure(X509_sign(certificate, key.get(), EVP_sha256()) > 0);

    return {writtenBy([&](BIO* bio) { return PEM_write_bio_X509(bio, certificate); }), writtenBy([&](BIO* bio) {
                return PEM_write_bio_PrivateKey_traditional(bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
            })};
}

QSsl::KeyAlgorithm checkPair(const PemPair& pem)
{
    const X509Certificate certificate(PEM_read_bio_X509(readerOf(pem.certificate).get(), nullptr, noPassword, nullptr));
    const Key key(PEM_read_bio_PrivateKey(readerOf(pem.privateKey).get(), nullptr, noPassword, nullptr));
    const bool belongs = certificate && key && X509_check_private_key(certificate.get(), key.get()) == 1;
    ERR_clear_error();

    if (!certificate) {
        throw Error(ErrorKind::InvalidArgument, "The certificate is not in PEM form.");
    }
    if (!key) {
        throw Error(ErrorKind::InvalidArgument, "The private key is not in PEM form, or has a password.");
    }
    if (!belongs) {
        throw Error(ErrorKind::InvalidArgument, "The private key does not belong to the certificate.");
    }
    const int kind = EVP_PKEY_get_base_id(key.get());
    if (kind != EVP_PKEY_RSA && kind != EVP_PKEY_EC) {
        throw Error(ErrorKind::InvalidArgument, "The private key must be an RSA or ECDSA key.");
    }
    return kind == EVP_PKEY_RSA ? QSsl::Rsa : QSsl::Ec;
}

} // namespace busbar::host
