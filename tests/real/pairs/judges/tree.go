// Go's tree of each source on stdin.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
)

func write(out io.Writer, value reflect.Value) {
	switch node := value.Interface().(type) {
	case token.Pos, *ast.Object, *ast.Scope, *ast.EmptyStmt:
		return
	case *ast.ParenExpr:
		write(out, reflect.ValueOf(node.X))
		return
	case *ast.BasicLit:
		if node != nil && node.Kind == token.STRING {
			text, _ := strconv.Unquote(node.Value)
			fmt.Fprintf(out, "%q", text)
			return
		}
	}
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !value.IsNil() {
			write(out, value.Elem())
		}
	case reflect.Slice:
		for i := 0; i < value.Len(); i++ {
			write(out, value.Index(i))
		}
	case reflect.Struct:
		fmt.Fprint(out, value.Type().Name(), "(")
		for i := 0; i < value.NumField(); i++ {
			write(out, value.Field(i))
			fmt.Fprint(out, ",")
		}
		fmt.Fprint(out, ")")
	default:
		fmt.Fprintf(out, "%q", fmt.Sprint(value))
	}
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for _, source := range strings.Split(string(input), "\x00") {
		file, err := parser.ParseFile(token.NewFileSet(), "a.go", source, parser.DeclarationErrors)
		if err != nil {
			fmt.Fprint(out, "!")
		} else {
			write(out, reflect.ValueOf(file.Decls))
		}
		fmt.Fprintln(out)
	}
}
