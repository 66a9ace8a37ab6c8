! The module with `use mpi`: vectors, other types, settings, and arrays that do not fit.
program test_module
    use, intrinsic :: iso_fortran_env
    use mpi, only: MPI_COMM_WORLD, MPI_Init, MPI_Finalize, MPI_Comm_rank
    use haloblock
    implicit none
    integer, parameter :: sizes(3) = [9, 6, 5]
    type(hblock_comm) :: comm
    type(hblock_layout) :: layout
    type(hblock_halo) :: halo
    type(hblock_writer) :: writer
    type(hblock_file) :: file
    type(hblock_error) :: error
    real(real32), allocatable, asynchronous :: v(:, :, :, :)
    real(real64), allocatable :: wanted(:, :, :, :), doubles(:, :, :, :)
    integer(int32), allocatable :: integers(:, :, :, :)
    complex, allocatable :: waves(:, :, :)
    integer :: lo(3), hi(3), first(3), last(3), found(3), components, c, i, j, k, code, rank

    call MPI_Init(code)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
    call hblock_comm_create(MPI_COMM_WORLD, comm)
    call hblock_layout_create(comm, sizes, layout, ghosts=[2, 1, 1], boundary=[2, 2, 2])
    call hblock_layout_bounds(layout, lo, hi)
    call hblock_layout_bounds(layout, first, last, owned=.true.)
    call require(all(first - lo == [2, 1, 1]) .and. all(first >= 1), "the bounds")
    allocate (wanted(2, lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)))
    do concurrent (c=1:2, i=lo(1):hi(1), j=lo(2):hi(2), k=lo(3):hi(3))
        wanted(c, i, j, k) = 1000 * c + sum([1, 10, 100] * modulo([i, j, k] - 1, sizes))
    end do

    allocate (v(2, lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)), source=-1.0)
    v(:, first(1):last(1), first(2):last(2), first(3):last(3)) = &
        real(wanted(:, first(1):last(1), first(2):last(2), first(3):last(3)), real32)
    call hblock_halo_create(layout, v, halo)
    call hblock_halo_begin(halo, v)
    call hblock_halo_end(halo)
    call require(all(v == wanted), "the ghosts")

    call hblock_writer_open(comm, "f.h5  ", writer, HBLOCK_EXISTING_REPLACE, HBLOCK_COMPRESSION_GZIP)
    call hblock_writer_set_sync(writer, .false.)
    call hblock_writer_begin_step(writer, 2.5_real64)
    call hblock_write_field(writer, "v", layout, v, spacing=[1d0, 2d0, 3d0], on_cells=.true.)
    call hblock_write_value(writer, "cycle", 7)
    call hblock_writer_end_step(writer)
    call hblock_writer_close(writer)

    call hblock_file_open(comm, "f.h5", file, error)
    call require(error%status == HBLOCK_OK .and. error%message == "", "opening")
    call require(hblock_file_step_count(file) == 1, "the steps")
    call require(hblock_file_time(file, 1) == 2.5, "the time")
    call hblock_field_size(file, 1, "v", found, components)
    call require(all(found == sizes) .and. components == 2, "the size")
    allocate (doubles, mold=wanted)
    allocate (integers(2, lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)))
    call hblock_read(file, 1, "v", layout, doubles)
    call hblock_read(file, 1, "v", layout, integers)
    call require(all(doubles == wanted) .and. all(integers == wanted), "the values")

    call hblock_halo_exchange(halo, doubles, error)
    call refused("the array has 2 of float64")
    call hblock_read(file, 1, "v", layout, doubles(:, :, :, :hi(3) - merge(1, 0, rank == 0)), error)
    call refused("on z, the array has")
    call hblock_read(file, 1, "v", layout, doubles(1, :, :, :), error)
    call refused("v has 2 components")
    call hblock_halo_exchange(halo, v(1, :, :, :), error)
    call refused("contiguous")
    call hblock_read(file, 2, "v", layout, doubles, error)
    call refused("step 2 of the run's 1")
    call hblock_halo_destroy(halo)
    allocate (waves(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)), source=(0, 0))
    call hblock_halo_create(layout, waves, halo, error)
    call refused("must be integers")
    call hblock_file_close(file)
    call hblock_file_open(comm, "f.h5", file, error, settings=["Strides=2,1,1"])
    call refused("no setting Strides")
    call check_settings()
    call hblock_file_open(comm, "absent.h5", file, error)
    call refused("absent.h5")

    call hblock_layout_destroy(layout)
    call hblock_comm_destroy(comm)
    call MPI_Finalize(code)

contains

    subroutine check_settings()
        type(hblock_layout) :: part
        real(real64), allocatable :: values(:, :, :, :)
        call hblock_file_open(comm, "f.h5", file, &
                              settings=[character(30) :: "Stride=2,1,1", "", "Region=0,-1,1,4,0,-1"])
        call hblock_field_size(file, 1, "v", found, components)
        call require(all(found == [5, 4, 5]), "the size with settings")
        call hblock_layout_create(comm, found, part)
        call hblock_layout_bounds(part, first, last)
        allocate (values(2, first(1):last(1), first(2):last(2), first(3):last(3)))
        call hblock_read(file, 1, "v", part, values)
        do concurrent (c=1:2, i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
            values(c, i, j, k) = values(c, i, j, k) - (1000 * c + 2 * (i - 1) + 10 * j + 100 * (k - 1))
        end do
        call require(all(values == 0), "the values with settings")
        call hblock_layout_destroy(part)
        call hblock_file_close(file)
    end subroutine

    subroutine require(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (.not. condition) error stop "wrong: " // what
    end subroutine

    subroutine refused(words)
        character(*), intent(in) :: words
        call require(error%status /= HBLOCK_OK .and. index(error%message, words) > 0, &
                     words // ", but " // error%message)
    end subroutine
end program
