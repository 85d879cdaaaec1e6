#include "ui/widgets/prompts.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

namespace busbar::ui {
namespace {

QFileDialog* newFileDialog(QWidget* parent, const QString& title, std::function<void(const QString&)> chosen)
{
    auto* dialog = new QFileDialog(parent, title, QSettings().value("lastFolder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(820, 520);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen = std::move(chosen)](const QString& path) {
        QSettings().setValue("lastFolder", QFileInfo(path).absolutePath());
        chosen(path);
    });
    return dialog;
}

} // namespace

QMessageBox* newQuestion(QWidget* parent, const QString& question, const QString& detail)
{
    auto* box = new QMessageBox(parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle("Busbar");
    box->setIconPixmap(stateIcon(State::Warning).pixmap(32));
    box->setTextFormat(Qt::PlainText);
    box->setText(question + "\n\n" + detail); // Qt 6.4 would read an informative text as markup.
    return box;
}

void confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
             std::function<void()> proceed)
{
    QMessageBox* box = newQuestion(parent, question, detail);
    QPushButton* go = box->addButton(withoutMnemonics(verb), QMessageBox::AcceptRole);
    go->setObjectName("confirm");
    box->addButton(QMessageBox::Cancel)->setObjectName("cancel");
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(go, &QPushButton::clicked, parent, std::move(proceed));
    box->open();
}

void showText(QWidget* parent, const QString& title, const QString& text)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->resize(800, 480);
    auto* view = new QPlainTextEdit(text);
    view->setReadOnly(true);
    view->setAccessibleName(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(view);
    layout->addWidget(buttons);
    dialog->open();
}

void chooseFileToOpen(QWidget* parent, const QString& title, const QString& filter,
                      std::function<void(const QString&)> chosen)
{
    QFileDialog* dialog = newFileDialog(parent, title, std::move(chosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilter(filter);
    dialog->open();
}

void chooseFileToSave(QWidget* parent, const QString& title, const QString& suggestedName,
                      std::function<void(const QString&)> chosen)
{
    QFileDialog* dialog = newFileDialog(parent, title, std::move(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(suggestedName);
    dialog->open();
}

} // namespace busbar::ui
