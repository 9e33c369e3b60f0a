package ast

// An Expr is an expression.
type Expr interface {
	Node
	expr()
}

type (
	// Ident is a name. A qualified C++ name is one Ident without its leading "std::" or "::",
	// as in "string::npos". The keywords this, true, false and nullptr are Idents too.
	Ident struct {
		Span
		Name string
		// TemplateArgs are those of max<int> or numeric_limits<int>::max, wherever they stand
		// in the name.
		TemplateArgs []TemplateArg
		// Library says that the name is the library's, whatever the user has declared: it
		// was written with "std::" or made by the prelude.
		Library bool
	}

	// IntLit is an integer constant. Its type follows from these fields by C11 6.4.4.1.
	IntLit struct {
		Span
		Value             uint64
		Decimal, Unsigned bool
		Longs             int
	}

	// FloatLit is a floating constant, already rounded to its type.
	FloatLit struct {
		Span
		Value  float64
		Suffix byte // 0, 'f' or 'l'
	}

	// CharLit is a character constant, with the value that gcc gives it.
	CharLit struct {
		Span
		Value int64
		Wide  bool // it has a prefix or several bytes, so it is an int in C++ too
	}

	// StringLit is adjacent string literals, joined and unescaped, without the terminator.
	StringLit struct {
		Span
		Value string
		Wide  bool // L"...": an array of wchar_t, each as four bytes of Value, the lowest first
	}

	// Paren is (X).
	Paren struct {
		Span
		X Expr
	}

	// Unary is one of + - ! ~ * & ++ -- before X, or ++ -- after it.
	Unary struct {
		Span
		Op      string
		X       Expr
		Postfix bool
	}

	// Binary is an arithmetic, comparison or logical operator, or the comma.
	Binary struct {
		Span
		Op   string
		X, Y Expr
	}

	// Assign is X = Y, where Op is empty, or X Op= Y.
	Assign struct {
		Span
		Op   string
		X, Y Expr
	}

	// Cond is If ? Then : Else. Then is nil in GNU's a ?: b.
	Cond struct {
		Span
		If, Then, Else Expr
	}

	// Call is Fun(Args).
	Call struct {
		Span
		Fun  Expr
		Args []Expr
		// Spelled is the prelude form that the user wrote, on the MPI call it is rewritten to.
		Spelled string
	}

	// Index is X[Index].
	Index struct {
		Span
		X, Index Expr
	}

	// Member is X.Name or X->Name.
	Member struct {
		Span
		X     Expr
		Name  *Ident
		Arrow bool
	}

	// Cast is (Type)X, or a named cast such as static_cast<Type>(X).
	Cast struct {
		Span
		Type    *TypeName
		X       Expr
		Keyword string // of a named cast
	}

	// Sizeof is sizeof or _Alignof. Exactly one of X and Type is set.
	Sizeof struct {
		Span
		X     Expr
		Type  *TypeName
		Align bool
	}

	// InitList is a list in braces. In C it is only an initialiser; in C++ it may also be
	// an argument, a returned value, a range or the right side of an assignment.
	InitList struct {
		Span
		Items []InitItem
	}

	// CompoundLit is (Type){...}.
	CompoundLit struct {
		Span
		Type *TypeName
		Init *InitList
	}

	// StmtExpr is GNU's ({ ... }), whose value is that of a last ExprStmt.
	StmtExpr struct {
		Span
		Body *Block
	}

	// VaArg is va_arg(List, Type).
	VaArg struct {
		Span
		List Expr
		Type *TypeName
	}

	// Offsetof is offsetof(Type, a.b[i]).
	Offsetof struct {
		Span
		Type *TypeName
		Path []Designator
	}

	// Generic is _Generic(X, ...).
	Generic struct {
		Span
		X     Expr
		Cases []GenericCase
	}

	// Construct is C++'s Type(Args), which includes functional casts, or Type{...}.
	// Exactly one of Args and List is set.
	Construct struct {
		Span
		Type *TypeName
		Args *Args
		List *InitList
	}

	// New is new Type or new Type[Len], perhaps followed by Args or a List.
	// In new int[n][3], Type is int[3].
	New struct {
		Span
		Type *TypeName
		Len  Expr
		Args *Args
		List *InitList
	}

	// Delete is delete X or delete[] X.
	Delete struct {
		Span
		X     Expr
		Array bool
	}

	// Lambda is a C++ lambda. Result is nil if it is left to be inferred.
	Lambda struct {
		Span
		Default  string // how it captures what it does not name: "", "&" or "="
		Captures []Capture
		Params   []*Param
		Result   *TypeName
		Body     *Block
	}
)

// Args is the bracketed arguments of a C++ constructor. The list may be empty.
type Args struct {
	Span
	List []Expr
}

// An InitItem is one element of an InitList. Value may be another InitList.
type InitItem struct {
	Path  []Designator
	Value Expr
}

// A Designator is .Field, [Index] or GNU's [Index ... Last].
type Designator struct {
	Field       *Ident
	Index, Last Expr
}

// A Capture is a variable that a Lambda names in its square brackets.
type Capture struct {
	Name        *Ident
	ByReference bool
}

// A GenericCase is one association of a Generic. Type is nil for the default.
type GenericCase struct {
	Type  *TypeName
	Value Expr
}

// A TemplateArg is a Type or a Value.
type TemplateArg struct {
	Type  *TypeName
	Value Expr
}

func (*Ident) expr()       {}
func (*IntLit) expr()      {}
func (*FloatLit) expr()    {}
func (*CharLit) expr()     {}
func (*StringLit) expr()   {}
func (*Paren) expr()       {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Assign) expr()      {}
func (*Cond) expr()        {}
func (*Call) expr()        {}
func (*Index) expr()       {}
func (*Member) expr()      {}
func (*Cast) expr()        {}
func (*Sizeof) expr()      {}
func (*InitList) expr()    {}
func (*CompoundLit) expr() {}
func (*StmtExpr) expr()    {}
func (*VaArg) expr()       {}
func (*Offsetof) expr()    {}
func (*Generic) expr()     {}
func (*Construct) expr()   {}
func (*New) expr()         {}
func (*Delete) expr()      {}
func (*Lambda) expr()      {}

// Unparen returns x without the parentheses around it.
func Unparen(x Expr) Expr {
	for {
		paren, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}
