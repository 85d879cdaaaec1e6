#pragma once

#include "flows/cargo.h"
#include "flows/definition.h"
#include "model/background.h"

#include <QThreadPool>

namespace busbar::flows {

struct StepEnd {
    RunStatus status = RunStatus::Succeeded; ///< Or Failed, TimedOut, or Skipped, which also skips all later steps.
    QString reason;                          ///< Of a failure, for a dead letter: `HttpActionFailed`.
    QString error;
};

/// What a POST to a webhook's callback URL brought.
struct Callback {
    QByteArray body;
    std::vector<std::pair<QString, QString>> headers;
    QString contentType;
};

/// The part of a run that one step sees.
struct Scene {
    Definition& definition;
    const FlowStep& settings;
    QString runId;
    StepRecord& record; ///< On the broker's clock.
    Cargo& cargo;
    std::function<QUrl(const QUrl& origin)> callbackUrl;
    std::function<bool(const QString& interchangeId)> isUsedByAnotherRun;
    std::function<void()> progressed; ///< The record has changed.
    std::function<void(const StepEnd&)> ended;
};

/// One step of one run. It changes the cargo only as it ends, and does nothing after that. Destroying it stops it.
class Step : public QObject {
public:
    explicit Step(Scene scene) : m_scene(std::move(scene)) {}

    /// Also takes up a step that a restart interrupted, whose record says how far it had come. May end it at once.
    virtual void start() = 0;

    /// Undoes what it can, just before it is destroyed.
    virtual void cancel() {}

    /// Returns false unless it was waiting for one.
    virtual bool takeCallback(const Callback& /*callback*/) { return false; }

protected:
    Context& context() const { return m_scene.definition.context(); }
    const Scene& scene() const { return m_scene; }
    const FlowStep& settings() const { return m_scene.settings; }
    StepRecord& record() const { return m_scene.record; }
    Cargo& cargo() const { return m_scene.cargo; }

    void succeed(const QString& output = {}) const;
    void fail(const QString& reason, const QString& error) const;

    /// Fails with the error and how often it was tried.
    void giveUp(const QString& reason, const QString& error, RunStatus status = RunStatus::Failed) const;

    void noteAttempt(const QString& outcome) const;

    /// The text with its placeholders filled in, each through `escape`.
    QString expand(const QString& text, const QString& content, const std::function<QString(QString)>& escape) const;

    /// With the step's headers, and those that identify the run.
    HttpRequest requestTo(const QUrl& url, const QByteArray& method, QByteArray body, const QString& contentType) const;

    /// Runs `work`, which must own what it uses, off the broker's thread. Its Error fails the step with that reason.
    template <typename T>
    void compute(const QString& reason, std::function<T()> work, std::function<void(const T&)> then)
    {
        computeInBackground<T>(*QThreadPool::globalInstance(), this, std::move(work),
                               {this, [this, reason, then = std::move(then)](const Result<T>& result) {
                                    if (result.ok()) {
                                        then(result.value());
                                    } else {
                                        fail(reason, result.error().message());
                                    }
                                }});
    }

private:
    Scene m_scene;
};

/// A request as the history shows it, without secrets.
QString describe(const HttpRequest& request);

Error hostNotListed(const QUrl& url);

/// For any kind but Complete, which is the run's own business.
std::unique_ptr<Step> makeStep(Scene scene);

// The kinds.
std::unique_ptr<Step> makeTriggerStep(Scene scene);
std::unique_ptr<Step> makeDelayStep(Scene scene);
std::unique_ptr<Step> makeHttpStep(Scene scene);
std::unique_ptr<Step> makeWebhookStep(Scene scene);
std::unique_ptr<Step> makeUnpackStep(Scene scene);
std::unique_ptr<Step> makeSendStep(Scene scene);
std::unique_ptr<Step> makePublishStep(Scene scene);
std::unique_ptr<Step> makeNotifyStep(Scene scene);

} // namespace busbar::flows
