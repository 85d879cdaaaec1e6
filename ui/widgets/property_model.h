#pragma once

#include "model/value.h"

#include <QAbstractTableModel>

namespace busbar::rules {
class Vocabulary;
}

namespace busbar::ui {

/// The rows of a PropertyTable, as typed. When it is editable, the last row is blank and adds a property.
class PropertyModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Type, Text, Remove, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void reset(const Properties& properties, bool editable);
    void guessTypes(const rules::Vocabulary& vocabulary) { m_vocabulary = &vocabulary; }
    bool isEditable() const { return m_editable; }
    Properties properties() const; ///< Throws Error, naming the first wrong row.
    void remove(int row);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void edited();

private:
    struct Row {
        QString name;
        QString type = "string";
        QString text;
        bool typeChosen = false;
        bool isBlank() const { return name.isEmpty() && text.isEmpty(); }
    };

    Property propertyAt(int row) const; ///< Throws Error.
    QString problemAt(int row) const;
    bool isAddRow(int row) const { return m_editable && row == m_rows.size() - 1; }

    QList<Row> m_rows;
    const rules::Vocabulary* m_vocabulary = nullptr; ///< Without one, a new row is a string.
    bool m_editable = false;
};

} // namespace busbar::ui
