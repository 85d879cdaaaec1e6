#include "ui/shell/remotes/keychain.h"

#include <qt6keychain/keychain.h>

namespace busbar::ui {
namespace {

class SystemKeychain : public Keychain {
public:
    void read(const QString& key, Reply<QString> reply) override
    {
        auto* job = new QKeychain::ReadPasswordJob(service);
        start(job, key,
              [job, reply] { reply(job->error() == QKeychain::NoError ? Result(job->textData()) : errorOf(*job)); });
    }

    void write(const QString& key, const QString& secret, Reply<> reply) override
    {
        auto* job = new QKeychain::WritePasswordJob(service);
        job->setTextData(secret);
        start(job, key, [job, reply] { reply(job->error() == QKeychain::NoError ? Result(Done()) : errorOf(*job)); });
    }

    void remove(const QString& key, Reply<> reply) override
    {
        auto* job = new QKeychain::DeletePasswordJob(service);
        start(job, key, [job, reply] {
            const bool gone = job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound;
            reply(gone ? Result(Done()) : errorOf(*job));
        });
    }

private:
    static constexpr const char* service = "Busbar";

    static Error errorOf(const QKeychain::Job& job) { return {ErrorKind::Storage, job.errorString()}; }

    /// A job deletes itself once it has finished.
    static void start(QKeychain::Job* job, const QString& key, std::function<void()> finished)
    {
        job->setInsecureFallback(false);
        job->setKey(key);
        QObject::connect(job, &QKeychain::Job::finished, job, std::move(finished));
        job->start();
    }
};

} // namespace

std::shared_ptr<Keychain> systemKeychain()
{
    return std::make_shared<SystemKeychain>();
}

} // namespace busbar::ui
