#include "ui/messages/actions/transfers.h"

#include "client/message_files.h"
#include "client/message_tools.h"
#include "ui/messages/actions/work_strip.h"
#include "ui/messages/compose/message_draft.h"
#include "ui/messages/compose/target_box.h"
#include "ui/messages/message_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

namespace busbar::ui {
namespace {

void runImport(client::Namespace& broker, const Address& target, const QString& path, client::ImportMode mode,
               WorkStrip& work)
{
    work.run<client::SendTotals>(
        WorkStrip::tr("Importing %1").arg(QFileInfo(path).fileName()),
        [&](client::Job& job, const auto& reply) { client::importMessages(broker, target, path, mode, job, reply); },
        [](const client::SendTotals& totals) { return outcomeOf(WorkStrip::tr("Imported"), totals); });
}

/// A slice is read, then sent, then the next is read.
struct LocalCopy {
    client::Namespace* remote;
    ActionScope scope;
    QPointer<client::Namespace> local;
    Address target;
    client::Job* job;
    Reply<client::SendTotals> reply;
    client::SendTotals totals;

    void read(const std::optional<NumberRange>& rest) const
    {
        remote->messageTools().search(scope.source, {scope.selection, rest, 20},
                                      {job, [copy = *this](const Result<SearchSlice>& slice) {
                                           if (slice.ok()) {
                                               copy.send(slice.value(), 0);
                                           } else {
                                               copy.fail(slice.error());
                                           }
                                       }});
    }

    void send(const SearchSlice& slice, size_t index) const
    {
        emit job->progressed(totals.sent, scope.count.value_or(0));
        if (job->isCancelled() || !local || (index == slice.messages.size() && !slice.progress.rest)) {
            reply(totals);
        } else if (index == slice.messages.size()) {
            read(slice.progress.rest);
        } else {
            local->sendAndReport(target, {asNew(slice.messages[index].received.message)},
                                 {job, [copy = *this, slice, index](const Result<client::SendReport>& report) mutable {
                                      if (!report.ok()) {
                                          copy.fail(report.error());
                                          return;
                                      }
                                      ++copy.totals.sent;
                                      copy.totals.duplicates += report.value().duplicates;
                                      copy.totals.dropped += report.value().dropped;
                                      copy.send(slice, index + 1);
                                  }});
        }
    }

    void fail(const Error& error) const { reply(error.within("After " + countOf(totals.sent, "message"))); }
};

void askForLocalTarget(client::Namespace& remote, const ActionScope& scope, client::Namespace& local,
                       const std::vector<EntityInfo>& entities, WorkStrip& work)
{
    std::vector<const EntityInfo*> listed;
    std::ranges::transform(entities, std::back_inserter(listed), [](const EntityInfo& entity) { return &entity; });
    auto* targets = new TargetBox;
    targets->list(listed, scope.source);

    auto* dialog = new FormDialog(WorkStrip::tr("Copy to the local broker"), WorkStrip::tr("Copy"), &work);
    dialog->addContent(
        headingLabel(WorkStrip::tr("Copy %1 to the local broker?").arg(describeScope(scope.source, scope.count))));
    dialog->addSentence(listed.empty()
                            ? WorkStrip::tr("The local broker has no queue or topic yet. Copy the topology first.")
                            : WorkStrip::tr("They are sent there as new messages, so its rules run on them. "
                                            "Nothing here is locked or changed."));
    dialog->addContent(targets);
    dialog->acceptButton().setEnabled(!listed.empty());
    QObject::connect(dialog, &QDialog::accepted, &local, [&remote, scope, &local, &work, targets] {
        work.run<client::SendTotals>(
            WorkStrip::tr("Copying to the local broker"),
            [&](client::Job& job, const auto& reply) {
                LocalCopy{&remote, scope, &local, targets->target(), &job, reply}.read({});
            },
            [](const client::SendTotals& totals) { return outcomeOf(WorkStrip::tr("Copied"), totals); });
    });
    dialog->open();
}

} // namespace

void exportToFile(client::Namespace& broker, const ActionScope& scope, WorkStrip& work)
{
    QString name = scope.source.isSubscription() ? scope.source.subscription : scope.source.name;
    name = name.replace('/', '-') + (scope.source.subQueue == SubQueue::Main ? "" : "-dead-letters") + ".jsonl";
    chooseFileToSave(&work, WorkStrip::tr("Export %1").arg(describeScope(scope.source, scope.count)), name,
                     [&broker, scope, &work](const QString& path) {
                         work.run<qint64>(
                             WorkStrip::tr("Exporting"),
                             [&](client::Job& job, const auto& reply) {
                                 client::exportMessages(broker, scope.source, scope.selection, path, job, reply);
                             },
                             [file = QFileInfo(path).fileName()](qint64 count) {
                                 return Outcome{
                                     State::Success,
                                     WorkStrip::tr("Exported %1 to %2.").arg(countOf(count, "message"), file)};
                             });
                     });
}

void importFromFile(client::Namespace& broker, const Address& target, EntityKind kind, WorkStrip& work)
{
    const bool isMainQueue = kind == EntityKind::Queue && target.subQueue == SubQueue::Main;
    const bool hasChoice = isMainQueue && broker.whyNot(client::Capability::Restore).isEmpty();
    const auto proceed = [&broker, target, hasChoice, &work](const QString& path) {
        if (!hasChoice) {
            runImport(broker, target, path, client::ImportMode::Restore, work);
            return;
        }
        QMessageBox* box =
            newQuestion(&work, WorkStrip::tr("Import %1 into %2?").arg(QFileInfo(path).fileName(), placeName(target)),
                        WorkStrip::tr("Restoring keeps each message's state and delivery count. Sending makes "
                                      "new messages, on which duplicate detection runs."));
        const auto offer = [&](const QString& name, const QString& label, client::ImportMode mode) {
            QPushButton* button = box->addButton(label, QMessageBox::AcceptRole);
            button->setObjectName(name);
            QObject::connect(button, &QPushButton::clicked, &work,
                             [&broker, target, path, mode, &work] { runImport(broker, target, path, mode, work); });
        };
        offer("restore", WorkStrip::tr("Restore"), client::ImportMode::Restore);
        offer("sendAsNew", WorkStrip::tr("Send as new"), client::ImportMode::Send);
        box->addButton(QMessageBox::Cancel);
        box->open();
    };
    chooseFileToOpen(&work, WorkStrip::tr("Import into %1").arg(placeName(target)),
                     WorkStrip::tr("JSON Lines (*.jsonl *.ndjson *.json);;All files (*)"), proceed);
}

void copyToLocalBroker(client::Namespace& remote, const ActionScope& scope, client::Namespace& local, WorkStrip& work)
{
    local.entities({&work, [&remote, scope, &local, &work](const Result<std::vector<EntityInfo>>& entities) {
                        if (entities.ok()) {
                            askForLocalTarget(remote, scope, local, entities.value(), work);
                        } else {
                            work.banner().showError(entities.error());
                        }
                    }});
}

} // namespace busbar::ui
