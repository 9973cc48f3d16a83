// Prints what go/types resolves each name of a module to:
// file, line, the definition's name, its file and its line, parted by tabs.
// Other modules are not at hand, and the errors that this causes are passed over.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var (
	files    = token.NewFileSet()
	standard = importer.ForCompiler(files, "source", nil)
	checked  = map[string]*types.Package{}
	root     = os.Args[1]
	module   = os.Args[2]
)

// An external test sees its package with that package's own test files.
type loader struct{ tested *types.Package }

func (l loader) Import(path string) (*types.Package, error) {
	if l.tested != nil && l.tested.Path() == path {
		return l.tested, nil
	}
	if path != module && !strings.HasPrefix(path, module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("%s is not at hand", path)
		}
		return standard.Import(path)
	}
	if checked[path] == nil {
		found := describe(filepath.Join(root, strings.TrimPrefix(path, module)))
		checked[path] = check(path, found.Dir, found.GoFiles, loader{})
	}
	return checked[path], nil
}

func describe(folder string) *build.Package {
	found, _ := build.ImportDir(folder, 0)
	return found
}

func check(path, folder string, names []string, imports loader) *types.Package {
	var trees []*ast.File
	for _, name := range names {
		tree, _ := parser.ParseFile(files, filepath.Join(folder, name), nil, 0)
		trees = append(trees, tree)
		fmt.Println(relative(filepath.Join(folder, name)))
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	result, _ := (&types.Config{Importer: imports, Error: func(error) {}}).Check(path, files, trees, info)
	for name, object := range info.Uses {
		here, there := files.Position(name.Pos()), files.Position(object.Pos())
		if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() && here.Filename != there.Filename {
			fmt.Printf("%s\t%d\t%s\t%s\t%d\n", relative(here.Filename), here.Line, object.Name(), relative(there.Filename), there.Line)
		}
	}
	return result
}

func relative(path string) string {
	return strings.TrimPrefix(path, root+"/")
}

func main() {
	filepath.WalkDir(root, func(folder string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			found, path := describe(folder), module+strings.TrimPrefix(folder, root)
			tested := check(path, folder, append(found.GoFiles, found.TestGoFiles...), loader{})
			check(path+"_test", folder, found.XTestGoFiles, loader{tested})
		}
		return nil
	})
}
