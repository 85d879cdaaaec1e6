#include "ui/pubsub/pubsub_page.h"

#include "ui/pubsub/examples.h"
#include "ui/pubsub/pubsub_settings_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace busbar::ui {
namespace {

constexpr int pubSubLabelWidth = 110;

QLabel* pubSubSentence(const QString& text)
{
    QLabel* label = plainLabel(text, State::Muted);
    label->setWordWrap(true);
    return label;
}

QGridLayout* newPubSubGrid()
{
    auto* grid = new QGridLayout;
    grid->setColumnMinimumWidth(0, pubSubLabelWidth);
    grid->setColumnStretch(1, 1);
    grid->setVerticalSpacing(4);
    return grid;
}

/// Returns the layout of a tab's content, which scrolls within `tab`.
QVBoxLayout* scrollingColumn(QWidget* tab)
{
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(16, 10, 16, 14);
    tightLayout<QVBoxLayout>(tab)->addWidget(scrolling(content));
    return column;
}

/// Its fields are named after the examples' keys, and filled in later.
QWidget* examplesTab(const QString& sentence, const std::vector<PubSubExample>& examples)
{
    QGridLayout* grid = newPubSubGrid();
    for (const PubSubExample& example : examples) {
        const int row = grid->rowCount() + 1;
        grid->setRowMinimumHeight(row - 1, 4);
        grid->addWidget(headingLabel(example.title), row, 0);
        grid->addWidget(named(new CopyField(PubSubPage::tr("%1 URL").arg(example.title)), example.key + "Url", {}), row,
                        1);
        if (!example.command.isEmpty()) {
            grid->addWidget(plainLabel(example.method, State::Muted), row + 1, 0, Qt::AlignTop);
            grid->addWidget(
                named(new CopyField(PubSubPage::tr("%1 command").arg(example.title), 2), example.key + "Command", {}),
                row + 1, 1);
        }
    }
    auto* tab = new QWidget;
    QVBoxLayout* column = scrollingColumn(tab);
    column->addWidget(pubSubSentence(sentence));
    column->addLayout(grid);
    column->addStretch(1);
    return tab;
}

} // namespace

PubSubPage::PubSubPage(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Pane(broker, catalog, parent), m_stack(new QStackedWidget),
      m_unavailable(named(new EmptyState("radio-tower"), "pubSubUnavailable", {})),
      m_banner(named(new Banner, "pubSubBanner", {}))
{
    m_unavailable->setText("PubSub", tr("Asking the broker…"));
    m_stack->addWidget(m_unavailable);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_stack, 1);
    layout->addWidget(m_banner);
    connect(&broker, &client::Namespace::connected, this, &PubSubPage::load);
}

QWidget* PubSubPage::makeContent()
{
    auto* tabs = new QStackedWidget;
    tabs->addWidget(examplesTab(tr("Subscribe first: that creates the topic PubSubRouter and the subscription. Then "
                                   "publish, subscribe again, and acknowledge with the message's LockToken."),
                                v1Examples(m_status)));
    tabs->addWidget(examplesTab(tr("V2 takes a key as a Bearer token. It defers each message that it hands out, to be "
                                   "acknowledged by its sequenceNumber."),
                                v2Examples(m_status)));
    tabs->addWidget(examplesTab(tr("Both answer with a signed URL that is valid for 7 days, to send as a claim check. "
                                   "The second adds one to upload with, which Azure's storage SDKs can use."),
                                blobExamples(m_status)));
    tabs->addWidget(makeSettings());

    m_tabBar = named(new QTabBar, "pubSubTabs", tr("Tabs"));
    m_tabBar->setDrawBase(false);
    m_tabBar->setExpanding(false);
    for (const QString& title : {tr("Version 1"), tr("Version 2"), tr("Blob store"), tr("Settings")}) {
        m_tabBar->addTab(title);
    }
    connect(m_tabBar, &QTabBar::currentChanged, tabs, &QStackedWidget::setCurrentIndex);

    auto* head = new QVBoxLayout;
    head->setContentsMargins(16, 14, 16, 0);
    head->setSpacing(6);
    head->addWidget(headingLabel("PubSub", 1.3));
    head->addWidget(
        pubSubSentence(tr("Publish and subscribe over plain HTTP, as with the Invictus PubSub API. The user "
                          "name is %1, and the password is either of these keys.")
                           .arg(pubSubUserName)));
    head->addLayout(makeKeys());
    head->addWidget(m_tabBar);

    auto* content = new QWidget;
    auto* column = tightLayout<QVBoxLayout>(content);
    column->addLayout(head);
    column->addWidget(separatorLine());
    column->addWidget(tabs, 1);
    return content;
}

QLayout* PubSubPage::makeKeys()
{
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    for (const bool isPrimary : {true, false}) {
        const QString name = isPrimary ? tr("Primary key") : tr("Secondary key");
        const QString objectName = isPrimary ? "primaryKey" : "secondaryKey";
        auto* button =
            named(new QPushButton(tr("Regenerate…")), objectName + "Regenerate", tr("Regenerate: %1").arg(name));
        connect(button, &QPushButton::clicked, this, [this, isPrimary] { regenerate(isPrimary); });
        QLabel* label = plainLabel(name);
        label->setMinimumWidth(pubSubLabelWidth);
        row->addSpacing(isPrimary ? 0 : 24);
        row->addWidget(label);
        row->addWidget(named(new CopyField(name), objectName, {}), 1);
        row->addWidget(button, 0, Qt::AlignTop);
    }
    return row;
}

QWidget* PubSubPage::makeSettings()
{
    m_form = new PubSubSettingsForm;
    auto* revert = named(new QPushButton(tr("Revert")), "revertPubSub", {});
    auto* store = named(new QPushButton(tr("Save")), "savePubSub", {});
    store->setDefault(true);
    connect(revert, &QPushButton::clicked, this, &PubSubPage::discard);
    connect(store, &QPushButton::clicked, this, [this] { save({this, [](const Result<>&) {}}); });
    connect(m_form, &PubSubSettingsForm::edited, this, [=, this] {
        setUnsavedEdits(m_form->isEdited());
        revert->setEnabled(hasUnsavedEdits());
        store->setEnabled(hasUnsavedEdits());
        m_tabBar->setTabText(m_tabBar->count() - 1, hasUnsavedEdits() ? tr("Settings •") : tr("Settings"));
    });

    auto* footer = new QWidget;
    auto* buttons = new QHBoxLayout(footer);
    buttons->setContentsMargins(16, 8, 16, 8);
    buttons->addStretch();
    buttons->addWidget(revert);
    buttons->addWidget(store);

    auto* tab = new QWidget;
    QVBoxLayout* column = scrollingColumn(tab);
    column->addWidget(m_form);
    column->addStretch(1);
    tab->layout()->addWidget(separatorLine());
    tab->layout()->addWidget(footer);
    return tab;
}

void PubSubPage::showEvent(QShowEvent* event)
{
    Pane::showEvent(event);
    load();
}

void PubSubPage::load()
{
    if (!isVisible()) {
        return;
    }
    const auto take = [this](const Result<client::PubSubStatus>& status) {
        if (status.ok()) {
            showStatus(status.value());
        } else if (m_content) {
            m_banner->showError(status.error());
        } else {
            m_unavailable->setText(tr("PubSub is not available"), status.error().message());
        }
    };
    if (broker().control()) {
        client::readPubSub(*broker().control(), {this, take});
    } else {
        take(Error(ErrorKind::NotImplemented, tr("Only a Busbar broker has this API.")));
    }
}

void PubSubPage::showStatus(const client::PubSubStatus& status)
{
    m_status = status;
    if (!m_content) {
        m_content = makeContent();
        m_stack->addWidget(m_content);
        m_stack->setCurrentWidget(m_content);
    }
    const auto fill = [this](const QString& name, const QString& text, const QString& secret) {
        if (auto* field = findChild<CopyField*>(name)) {
            field->setText(text, secret);
        }
    };
    fill("primaryKey", status.keys.primary, status.keys.primary);
    fill("secondaryKey", status.keys.secondary, status.keys.secondary);
    for (const auto examplesOf : {v1Examples, v2Examples, blobExamples}) {
        for (const PubSubExample& example : examplesOf(status)) {
            fill(example.key + "Url", example.url, {});
            fill(example.key + "Command", example.command, status.keys.primary);
        }
    }
    if (!hasUnsavedEdits()) {
        m_form->load(status.settings);
    }
}

void PubSubPage::save(Reply<> reply)
{
    if (!hasUnsavedEdits()) {
        reply(Done());
        return;
    }
    const auto finish = [this, reply = std::move(reply)](const Result<client::PubSubStatus>& status) {
        m_form->setEnabled(true);
        if (!status.ok()) {
            m_tabBar->setCurrentIndex(m_tabBar->count() - 1);
            m_banner->showError(status.error());
            reply(status.error());
            return;
        }
        setUnsavedEdits(false);
        showStatus(status.value());
        m_banner->showMessage(State::Success, tr("Saved."));
        reply(Done());
    };
    try {
        client::setPubSubSettings(*broker().control(), m_form->settings(), {this, finish});
        m_form->setEnabled(false); // What is typed before the answer would be overwritten by it.
    } catch (const Error& error) {
        finish(error);
    }
}

void PubSubPage::discard()
{
    if (m_form) {
        m_banner->dismiss();
        m_form->load(m_status.settings);
    }
}

void PubSubPage::regenerate(bool isPrimary)
{
    const auto finish = [this](const Result<client::Keys>& keys) {
        if (!keys.ok()) {
            m_banner->showError(keys.error());
            return;
        }
        m_status.keys = {keys.value().primaryKey, keys.value().secondaryKey};
        showStatus(m_status);
        m_banner->showMessage(State::Success, tr("The new key is in force."));
    };
    confirm(this, isPrimary ? tr("Regenerate the primary key?") : tr("Regenerate the secondary key?"),
            tr("Programs that use it, for PubSub or in a connection string, are refused from then on. The other key "
               "goes on working."),
            tr("Regenerate"), [this, isPrimary, finish] {
                broker().regenerateKey(isPrimary ? client::KeySlot::Primary : client::KeySlot::Secondary,
                                       {this, finish});
            });
}

} // namespace busbar::ui
