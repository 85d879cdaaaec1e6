#include "ui/shell/help.h"

#include "model/version.h"
#include "ui/shell/actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/helpers.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>

namespace busbar::ui {
namespace {

void openHelp(QWidget* parent, const QString& title, QLayout* content)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addLayout(content);
    layout->addSpacing(8);
    layout->addWidget(buttons);
    buttons->setFocus();
    dialog->open();
}

QString keysOf(const QAction* action)
{
    return action->shortcut().toString(QKeySequence::NativeText);
}

QLayout* keyGroup(const QString& title, const QList<std::pair<QString, QString>>& keys)
{
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(16);
    form->setVerticalSpacing(8);
    form->addRow(headingLabel(title, 1.1));
    for (const auto& [key, meaning] : keys) {
        QLabel* label = plainLabel(key, State::Info);
        label->setMinimumWidth(label->fontMetrics().horizontalAdvance("Ctrl+Shift+M")); // Lines up the groups.
        form->addRow(label, plainLabel(meaning));
    }
    return form;
}

} // namespace

void showShortcuts(QWidget* parent, const Actions& actions)
{
    const auto tr = [](const char* text) { return QObject::tr(text); };
    auto* groups = new QGridLayout;
    groups->setHorizontalSpacing(48);
    groups->setVerticalSpacing(24);
    groups->addLayout(keyGroup(tr("Get around"), {{keysOf(actions.goTo), tr("Go to an entity")},
                                                  {"Ctrl+F", tr("Filter the tree")},
                                                  {"Ctrl+1 … 5", tr("Choose a tab")},
                                                  {"Alt+1 … 5", tr("Show or hide a live view")},
                                                  {keysOf(actions.trace), tr("Trace a message")},
                                                  {"F6", tr("Between the tree and the page")},
                                                  {"F10", tr("Open the ⋯ menu")}}),
                      0, 0);
    groups->addLayout(keyGroup(tr("Entities"), {{keysOf(actions.newQueue), tr("New queue")},
                                                {keysOf(actions.newTopic), tr("New topic")},
                                                {keysOf(actions.newSubscription), tr("New subscription")},
                                                {keysOf(actions.importTopology), tr("Import")},
                                                {keysOf(actions.exportTopology), tr("Export")},
                                                {keysOf(actions.save), tr("Save the tab's edits")},
                                                {keysOf(actions.deleteEntity), tr("Delete what is chosen")}}),
                      0, 1);
    groups->addLayout(keyGroup(tr("Messages"), {{keysOf(actions.send), tr("Compose a message")},
                                                {"Ctrl+Enter", tr("Send it")},
                                                {"Ctrl+Shift+F", tr("Search the messages")},
                                                {"Ctrl+G", tr("Go to a sequence number")},
                                                {"Ctrl+R", tr("Resubmit dead letters")},
                                                {"F2", tr("Edit a dead letter")}}),
                      1, 0);
    groups->addLayout(keyGroup(tr("Rules and tests"), {{"Insert", tr("Add a rule")},
                                                       {"F2", tr("Rename it")},
                                                       {"Ctrl+Space", tr("Complete a filter")},
                                                       {"Ctrl+.", tr("Take the first suggested fix")},
                                                       {keysOf(actions.pauseClock), tr("Pause or resume the clock")}}),
                      1, 1);
    openHelp(parent, tr("Keyboard shortcuts"), groups);
}

void showAbout(QWidget* parent, const QString& dataFolder)
{
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(64));

    auto* text = new QVBoxLayout;
    text->addWidget(headingLabel(QObject::tr("Busbar %1").arg(version()), 1.6));
    text->addWidget(plainLabel(QObject::tr("Azure Service Bus on your desk")));
    text->addSpacing(12);
    if (dataFolder.isEmpty()) {
        text->addWidget(plainLabel(QObject::tr("Entities and messages are in memory, and go when the window closes.")));
    } else {
        auto* folder = named(new CopyField(QObject::tr("Data folder"), 2), "dataFolder", {});
        folder->setText(QDir::toNativeSeparators(dataFolder));
        text->addWidget(plainLabel(QObject::tr("Entities, messages and keys are kept in:")));
        text->addWidget(folder);
    }
    text->addSpacing(12);
    text->addWidget(
        plainLabel(QObject::tr("Built with Qt %1 (LGPL-3.0) and QScintilla (GPL-3.0). Icons by Lucide (ISC).\n"
                               "Busbar is not a Microsoft product.")
                       .arg(qVersion()),
                   State::Muted));

    auto* content = new QHBoxLayout;
    content->addWidget(logo, 0, Qt::AlignTop);
    content->addSpacing(12);
    content->addLayout(text, 1);
    openHelp(parent, QObject::tr("About Busbar"), content);
}

} // namespace busbar::ui
